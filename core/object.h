/* core/object.h: the layout of objects and of references to them. Fields are read through gc/access.h. */
#pragma once

#include "core/atomics.h"

/* A reference as fields, elements, frames and roots store it: the distance from the heap's base in 8-byte
 * units. Zero is null. Like an Object *, a Ref that is not in a root goes stale at the next collection. */
typedef uint32_t Ref;

/*  63 62          32 31           10 9        6 5   2 1    0
 * |  | identity hash | class index  | collector | age | lock |     A zero hash means none was drawn yet. */
struct Object {
    uint64_t header;
};

#define HEADER_LOCK_MASK UINT64_C(3)
#define HEADER_AGE_SHIFT 2
#define HEADER_COLLECTOR_SHIFT 6
#define HEADER_CLASS_SHIFT 10
#define HEADER_HASH_SHIFT 32
#define CLASS_INDEX_LIMIT (1 << 22)

#define OBJECT_ALIGNMENT 8
#define ARRAY_LENGTH_OFFSET 8
#define ARRAY_DATA_OFFSET 16

extern HIDDEN char *heap_base;

/* Every live class by its index, in Metaspace. Index 0 is unused. */
extern HIDDEN Class **classes_by_index;

ALWAYS_INLINE Object *ref_decode_nonnull(Ref ref)
{
    return (Object *)(heap_base + (size_t)ref * OBJECT_ALIGNMENT);
}

ALWAYS_INLINE Object *ref_decode(Ref ref)
{
    return ref == 0 ? NULL : ref_decode_nonnull(ref);
}

ALWAYS_INLINE Ref ref_encode(const Object *object)
{
    return object == NULL ? 0 : (Ref)((size_t)((const char *)object - heap_base) / OBJECT_ALIGNMENT);
}

ALWAYS_INLINE uint32_t object_class_index(const Object *object)
{
    return (uint32_t)load_relaxed(&object->header) >> HEADER_CLASS_SHIFT;
}

ALWAYS_INLINE Class *object_class(const Object *object)
{
    return classes_by_index[object_class_index(object)];
}

ALWAYS_INLINE int32_t array_length(const Object *array)
{
    return *(const int32_t *)((const char *)array + ARRAY_LENGTH_OFFSET);
}

/* For arrays that no other thread can see yet, or that never change. Others go through gc/access.h. */
ALWAYS_INLINE void *array_data(const Object *array)
{
    return (char *)array + ARRAY_DATA_OFFSET;
}

/* The collector calls this with each cell that holds a root, and may change the cell. Null cells are
 * allowed. */
typedef void RefVisitor(Ref *cell, void *context);

/* Returns where a weakly held object now is, or 0 if it died. */
typedef Ref WeakResolver(Ref ref, void *context);
