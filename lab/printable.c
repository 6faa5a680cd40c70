/* lab/printable.c: the program's names and strings, in a form that cannot steer a terminal. */
#include "lab/printable.h"

#include "core/utf8.h"

/* The second byte of a surrogate starts with one of these. */
enum { HIGH_HALF = 0xa0, LOW_HALF = 0xb0 };

static bool is_surrogate(const uint8_t *bytes, uint8_t half)
{
    return bytes[0] == 0xed && (bytes[1] & 0xf0) == half && bytes[2] != 0;
}

/* Modified UTF-8 spells NUL in two bytes, like the controls from U+0080. */
static bool is_control(const uint8_t *bytes)
{
    return bytes[0] < ' ' || bytes[0] == 0x7f || (bytes[0] == 0xc0 && bytes[1] == 0x80) ||
           (bytes[0] == 0xc2 && bytes[1] >= 0x80 && bytes[1] < 0xa0);
}

int printable_append(Text *out, const char **text)
{
    while (**text != '\0') {
        const uint8_t *bytes = (const uint8_t *)*text;
        if (is_control(bytes))
            return utf8_decode(text);
        if (is_surrogate(bytes, HIGH_HALF) && is_surrogate(bytes + 3, LOW_HALF)) {
            uint32_t high = utf8_decode(text) & 0x3ffU, low = utf8_decode(text) & 0x3ffU;
            uint32_t point = 0x10000 + (high << 10 | low);
            text_printf(out, "%c%c%c%c", 0xf0 | point >> 18, 0x80 | (point >> 12 & 0x3f),
                        0x80 | (point >> 6 & 0x3f), 0x80 | (point & 0x3f));
        } else {
            text_append(out, (*text)++, 1);
        }
    }
    return NO_CONTROL;
}

void printable_append_escaped(Text *out, const char *text)
{
    for (int control; (control = printable_append(out, &text)) != NO_CONTROL;)
        text_printf(out, control == '\t' ? "%c" : "\\u%04x", control);
}
