/* core/text_file.c: reading and writing the files that people keep and edit. */
#include "core/text_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* As in Java source (JLS 3.4), a line ends with LF, CR, or both. */
static void unify_line_ends(Text *text, size_t start)
{
    size_t kept = 0;
    for (const char *at = text->chars + start; *at != '\0'; at++) {
        if (at[0] != '\r')
            text->chars[kept++] = at[0];
        else if (at[1] != '\n')
            text->chars[kept++] = '\n';
    }
    text->chars[text->length = kept] = '\0';
    if (kept > 0 && text->chars[kept - 1] != '\n')
        text_append(text, "\n", 1);
}

const char *text_file_read(Text *text, const char *path)
{
    text_append(text, "", 0); /* An empty file has characters to point at too. */
    if (!text_append_file(text, path))
        return strerror(errno);
    if (strlen(text->chars) != text->length)
        return "it has NUL bytes, so it is not UTF-8 text";
    size_t mark = strlen(BYTE_ORDER_MARK);
    unify_line_ends(text, strncmp(text->chars, BYTE_ORDER_MARK, mark) == 0 ? mark : 0);
    return NULL;
}

char *text_file_next_line(char **rest)
{
    return *rest == NULL || **rest == '\0' ? NULL : strsep(rest, "\n");
}

bool text_file_write(const Text *text, const char *path)
{
    FILE *file = fopen(path, "we");
    if (file == NULL)
        return false;
    bool is_written = fputs(text_chars(text), file) != EOF;
    return fclose(file) == 0 && is_written;
}
