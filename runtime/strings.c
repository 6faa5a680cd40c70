/* runtime/strings.c: making and reading Strings.
 *
 * A String's `value` holds Latin-1 if every character allows it, and otherwise UTF-16 in the machine's byte
 * order. String.equals relies on that, so equal texts must never differ in their coder. */
#include "runtime/strings.h"

#include "core/scratch.h"
#include "core/utf8.h"
#include "core/vm.h"
#include "gc/access.h"
#include "gc/heap.h"
#include "threads/error.h"

#include <stdlib.h>

#define LATIN1_LIMIT 0x100
#define REPLACEMENT_CHARACTER 0xfffd

StringValue string_value(Thread *self, const Object *string)
{
    const Object *value = object_load_ref(self, string, KNOWN_OFFSET(String, value));
    if (value == NULL) /* Its constructor has not run. */
        return (StringValue){(const uint8_t *)"", 0, CODER_LATIN1};
    return (StringValue){array_data(value), (size_t)array_length(value),
                         (StringCoder)object_load_byte(self, string, KNOWN_OFFSET(String, coder))};
}

/* Returns a String whose value is zeroed, and sets `*bytes` to that value's bytes. May GC. */
static Object *string_allocate(Thread *self, size_t length, StringCoder coder, uint8_t **bytes)
{
    size_t size = length << coder;
    Object *array = array_new(self, vm->known.arrays[TYPE_BYTE], (int32_t)MIN_OF(size, INT32_MAX));
    if (array == NULL)
        return NULL;

    ROOT_SCOPE(self);
    Handle value = roots_push(self, array);
    Object *string = object_new(self, LOADED_CLASS(String));
    if (string != NULL) {
        object_store_ref(self, string, KNOWN_OFFSET(String, value), handle_get(value));
        object_store_byte(self, string, KNOWN_OFFSET(String, coder), (int8_t)coder);
        *bytes = array_data(handle_get(value));
    }
    return string;
}

Object *string_from_utf16(Thread *self, const uint16_t *chars, int32_t length)
{
    if (length < 0) {
        throw_new(self, ERROR_NegativeArraySizeException, "%d", length);
        return NULL;
    }
    unsigned all_bits = 0;
    for (int32_t i = 0; i < length; i++)
        all_bits |= chars[i];

    uint8_t *bytes;
    StringCoder coder = all_bits < LATIN1_LIMIT ? CODER_LATIN1 : CODER_UTF16;
    Object *string = string_allocate(self, (size_t)length, coder, &bytes);
    if (string == NULL)
        return NULL;
    if (coder == CODER_UTF16) {
        memcpy(bytes, chars, (size_t)length * sizeof(uint16_t));
    } else {
        for (int32_t i = 0; i < length; i++)
            bytes[i] = (uint8_t)chars[i];
    }
    return string;
}

bool text_is_ascii(const char *text, size_t length)
{
    unsigned all_bits = 0;
    for (size_t i = 0; i < length; i++)
        all_bits |= (uint8_t)text[i];
    return all_bits < 0x80;
}

/* Decodes the sequence at `*cursor` and moves past it. A byte that starts none stands for itself, as
 * Latin-1. */
static uint32_t decode_utf8(const uint8_t **cursor, const uint8_t *end)
{
    const uint8_t *at = (*cursor)++;
    int followers = at[0] >= 0xf8 ? 0 : at[0] >= 0xf0 ? 3 : at[0] >= 0xe0 ? 2 : at[0] >= 0xc0 ? 1 : 0;
    if (followers == 0 || followers >= end - at)
        return at[0];

    uint32_t code = at[0] & (0x3fU >> followers);
    for (int i = 1; i <= followers; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return at[0];
        code = code << 6 | (at[i] & 0x3fU);
    }
    *cursor += followers;
    return code <= 0x10ffff ? code : REPLACEMENT_CHARACTER;
}

static Object *string_from_wide_utf8(Thread *self, const uint8_t *text, size_t length)
{
    uint16_t *chars = native_allocate(length * sizeof(uint16_t));
    size_t count = 0;
    for (const uint8_t *end = text + length; text < end;) {
        uint32_t code = decode_utf8(&text, end);
        if (code >= 0x10000) {
            chars[count++] = (uint16_t)(0xd800 + ((code - 0x10000) >> 10));
            code = 0xdc00 + (code & 0x3ff);
        }
        chars[count++] = (uint16_t)code;
    }
    Object *string = string_from_utf16(self, chars, (int32_t)MIN_OF(count, INT32_MAX));
    free(chars);
    return string;
}

Object *string_from_utf8(Thread *self, const char *text, size_t length)
{
    if (!text_is_ascii(text, length))
        return string_from_wide_utf8(self, (const uint8_t *)text, length);

    uint8_t *bytes;
    Object *string = string_allocate(self, length, CODER_LATIN1, &bytes);
    if (string != NULL && length > 0)
        memcpy(bytes, text, length);
    return string;
}

Object *string_from_c(Thread *self, const char *text)
{
    return string_from_utf8(self, text, strlen(text));
}

int32_t string_length(Thread *self, const Object *string)
{
    StringValue value = string_value(self, string);
    return (int32_t)(value.size >> value.coder);
}

static uint16_t char_at(StringValue value, size_t index)
{
    return value.coder == CODER_LATIN1 ? value.bytes[index] : ((const uint16_t *)value.bytes)[index];
}

void string_copy_utf16(Thread *self, const Object *string, int32_t start, int32_t count, uint16_t *out)
{
    StringValue value = string_value(self, string);
    for (int32_t i = 0; i < count; i++)
        out[i] = char_at(value, (size_t)start + (size_t)i);
}

void string_print_region(Thread *self, Text *out, const Object *string, int32_t start, int32_t count)
{
    StringValue value = string_value(self, string);
    char pending[256];
    size_t size = 0;
    for (int32_t i = 0; i < count; i++) {
        size += utf8_encode(char_at(value, (size_t)start + (size_t)i), pending + size);
        if (size + 3 > sizeof pending) {
            text_append(out, pending, size);
            size = 0;
        }
    }
    text_append(out, pending, size);
}

void string_print(Thread *self, Text *out, const Object *string)
{
    string_print_region(self, out, string, 0, string_length(self, string));
}

Object *string_from_class_name(Thread *self, const char *name)
{
    Text dotted = {0};
    descriptor_print_name(&dotted, name, strlen(name));
    Object *string = string_from_utf8(self, text_chars(&dotted), dotted.length);
    text_release(&dotted);
    return string;
}
