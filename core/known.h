/* core/known.h: the library's classes and fields that the VM itself uses, as listed in core/known.def. */
#pragma once

#include "core/descriptor.h"

typedef enum KnownClass {
#define KNOWN_CLASS(id, name) KNOWN_##id,
#include "core/known.def"
    KNOWN_CLASS_COUNT
} KnownClass;

/* The boot loader fills in a class, and its fields' offsets, when it defines it. So whoever holds an instance
 * may use both; others first call known_class() in loader/loader.h. */
typedef struct Known {
    Class *classes[KNOWN_CLASS_COUNT];
    Class *primitives[TYPE_LIMIT]; /* int.class, by JavaType. */
    Class *arrays[TYPE_LIMIT];     /* int[], by JavaType; Object[] for TYPE_REFERENCE. */
#define KNOWN_FIELD_IF(condition, holder, name) uint32_t holder##_##name;
#define INJECTED_FIELD_IF(condition, holder, name, descriptor) uint32_t holder##_##name;
#include "core/known.def"
} Known;

/* As in KNOWN_OFFSET(String, value). */
#define KNOWN_OFFSET(holder, name) (vm->known.holder##_##name)
#define LOADED_CLASS(id) (vm->known.classes[KNOWN_##id])
