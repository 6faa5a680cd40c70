/* core/text.h: a growing C string, for messages and reports. */
#pragma once

#include "core/base.h"

#include <stdarg.h>

/* A zeroed Text is empty and ready. */
typedef struct Text {
    char *chars;
    size_t length, capacity;
} Text;

void text_append(Text *text, const char *chars, size_t length);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(Text *text, const char *format, va_list arguments);

/* Appends a whole file. Returns false with errno set. */
bool text_append_file(Text *text, const char *path);

/* Appends `chars` as a quoted JSON string. */
void text_append_json(Text *text, const char *chars);

/* Never NULL. Valid until the next change. */
const char *text_chars(const Text *text);
void text_release(Text *text);
