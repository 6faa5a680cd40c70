/* test/unit/text_test.c: growing strings, and their quoting for JSON. */
#include "core/text.h"
#include "test/tap.h"

#include <string.h>

static void expect_json(const char *chars, const char *expected, const char *name)
{
    Text text = {0};
    text_append_json(&text, chars);
    if (!tap_ok(strcmp(text_chars(&text), expected) == 0, "%s", name))
        printf("# got %s\n", text_chars(&text));
    text_release(&text);
}

int main(void)
{
    Text text = {0};
    tap_ok(strcmp(text_chars(&text), "") == 0, "a zeroed text is empty");
    text_append(&text, "abc", 2);
    text_printf(&text, "%1000d|", 7);
    tap_ok(text.length == 1003 && strncmp(text.chars, "ab ", 3) == 0 && strcmp(text.chars + 1000, " 7|") == 0,
           "printing grows the text");
    text_release(&text);

    expect_json("a\"b\\c\n", "\"a\\\"b\\\\c\\u000a\"", "quotes, backslashes and controls are escaped");
    expect_json("\xc0\x80\xed\xa0\xbd\xed\xb8\x80", "\"\\u0000\\ud83d\\ude00\"", "modified UTF-8 is read");
    expect_json("\xc3\xa9\xf0\x9f\x98\x80", "\"\\u00e9\\ud83d\\ude00\"", "standard UTF-8 is read");
    expect_json("\xff\x80\xe2", "\"\\ufffd\\ufffd\\ufffd\"", "malformed bytes are replaced");
    return tap_done();
}
