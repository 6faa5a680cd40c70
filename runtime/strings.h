/* runtime/strings.h: java.lang.String from C. Those that return an Object * May GC, and return NULL with an
 * exception pending; the others do not collect. */
#pragma once

#include "core/class.h"
#include "threads/handles.h"

/* Reads modified UTF-8. Standard UTF-8's four-byte forms are accepted too. */
Object *string_from_utf8(Thread *self, const char *text, size_t length);
Object *string_from_c(Thread *self, const char *text);

/* What Class.getName() would give for this class file name. */
Object *string_from_class_name(Thread *self, const char *name);
Object *string_from_utf16(Thread *self, const uint16_t *chars, int32_t length);

int32_t string_length(Thread *self, const Object *string);
void string_copy_utf16(Thread *self, const Object *string, int32_t start, int32_t count, uint16_t *out);

/* Appends modified UTF-8. */
void string_print(Thread *self, Text *out, const Object *string);
void string_print_region(Thread *self, Text *out, const Object *string, int32_t start, int32_t count);

/* The values of String.coder, each the log2 of a character's size. */
typedef enum StringCoder { CODER_LATIN1, CODER_UTF16 } StringCoder;

/* A String's characters where they lie in the heap, until the next collection. */
typedef struct StringValue {
    const uint8_t *bytes;
    size_t size;
    StringCoder coder;
} StringValue;

StringValue string_value(Thread *self, const Object *string);

/* Such text is the same in UTF-8 and in Latin-1. */
bool text_is_ascii(const char *text, size_t length);
