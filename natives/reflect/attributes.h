/* natives/reflect/attributes.h: the attributes that reflection hands to the library (JVMS 4.7).
 * The parser has checked their format. What returns an Object * May GC, and gives NULL if the attribute is
 * absent or with an exception pending. */
#pragma once

#include "core/class.h"

/* An attribute that is a count followed by entries of `width` 16-bit items. An absent one is empty. */
typedef struct AttributeList {
    const uint8_t *entries;
    unsigned count, width;
} AttributeList;

AttributeList attribute_list(const Class *klass, const uint8_t *table, const char *name, unsigned width);

static inline unsigned attribute_item(AttributeList list, unsigned entry, unsigned item)
{
    return read_u2(list.entries + 2 * ((size_t)entry * list.width + item));
}

/* The body as a byte[]. */
Object *attribute_bytes(Thread *self, const Class *klass, const uint8_t *table, const char *name);

/* The generic signature as a String. */
Object *attribute_signature(Thread *self, const Class *klass, const uint8_t *table);

#define ANNOTATIONS "RuntimeVisibleAnnotations"
#define TYPE_ANNOTATIONS "RuntimeVisibleTypeAnnotations"

/* Throws IllegalArgumentException unless entry `index` has one of the tags whose bits are in `tags`.
 * No GC. */
bool reflect_check_constant(Thread *self, const ConstantPool *pool, int64_t index, uint32_t tags);
