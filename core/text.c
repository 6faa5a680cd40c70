/* core/text.c: a growing C string. */
#include "core/text.h"

#include "core/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Makes room for `extra` more bytes and the terminator. */
static void reserve(Text *text, size_t extra)
{
    size_t needed = text->length + extra + 1;
    if (text->chars != NULL && needed <= text->capacity)
        return;
    text->capacity = MAX_OF(2 * needed, 128);
    text->chars = native_resize(text->chars, text->capacity);
}

void text_append(Text *text, const char *chars, size_t length)
{
    reserve(text, length);
    if (length > 0)
        memcpy(text->chars + text->length, chars, length);
    text->length += length;
    text->chars[text->length] = '\0';
}

bool text_append_file(Text *text, const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    char block[4 * KIB];
    ssize_t count;
    while ((count = read(file, block, sizeof block)) > 0)
        text_append(text, block, (size_t)count);
    int error = errno;
    close(file);
    errno = error;
    return count == 0;
}

void text_printf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

/* The library sets the process's locale to the user's, whose decimal point may be a comma. JSON's is not. */
void text_vprintf(Text *text, const char *format, va_list arguments)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), users = uselocale(plain);
    reserve(text, 0);
    va_list again;
    va_copy(again, arguments);
    size_t room = text->capacity - text->length;
    int length = vsnprintf(text->chars + text->length, room, format, arguments);
    if (length > 0 && (size_t)length >= room) {
        reserve(text, (size_t)length);
        vsnprintf(text->chars + text->length, (size_t)length + 1, format, again);
    }
    va_end(again);
    uselocale(users);
    freelocale(plain);
    text->length += (size_t)MAX_OF(length, 0);
    text->chars[text->length] = '\0';
}

/* Returns the length of the UTF-8 or modified UTF-8 sequence at `at`, or 0 if it is malformed. */
static size_t decode_sequence(const uint8_t *at, uint32_t *code_point)
{
    size_t length = at[0] < 0x80 ? 1 : (size_t)__builtin_clz(~((uint32_t)at[0] << 24));
    if (length > 4 || (length == 1 && at[0] >= 0x80))
        return 0;
    *code_point = length == 1 ? at[0] : at[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        *code_point = *code_point << 6 | (at[i] & 0x3fu);
    }
    return *code_point <= 0x10ffff ? length : 0;
}

/* Escaping all but printable ASCII also turns modified UTF-8's NUL and surrogates into valid JSON. */
static void append_json_character(Text *text, uint32_t c)
{
    if (c == '"' || c == '\\')
        text_printf(text, "\\%c", (char)c);
    else if (c >= ' ' && c <= '~')
        text_append(text, &(char){(char)c}, 1);
    else if (c <= 0xffff)
        text_printf(text, "\\u%04x", c);
    else
        text_printf(text, "\\u%04x\\u%04x", 0xd800 + ((c - 0x10000) >> 10), 0xdc00 + (c & 0x3ff));
}

void text_append_json(Text *text, const char *chars)
{
    const uint32_t replacement_character = 0xfffd;
    text_append(text, "\"", 1);
    for (const uint8_t *at = (const uint8_t *)chars; *at != 0;) {
        uint32_t code_point = 0;
        size_t length = decode_sequence(at, &code_point);
        append_json_character(text, length == 0 ? replacement_character : code_point);
        at += MAX_OF(length, 1);
    }
    text_append(text, "\"", 1);
}

const char *text_chars(const Text *text)
{
    return text->chars == NULL ? "" : text->chars;
}

void text_release(Text *text)
{
    free(text->chars);
    *text = (Text){0};
}
