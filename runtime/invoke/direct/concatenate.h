/* runtime/invoke/direct/concatenate.h: joining constants, strings and integers into a new String. */
#pragma once

#include "runtime/native_methods.h"

/* The library's limit on a site's argument slots. */
#define CONCATENATION_MAX_SLOTS 200

/* A stretch of constant text, and the argument that follows it. */
typedef struct RecipePart {
    uint32_t text_length; /* In characters. */
    uint8_t type;         /* JavaType. A reference is a String or null. The last part has TYPE_VOID. */
} RecipePart;

/* The contents of a byte[]. After the parts comes all the constant text, as a String's `value` holds it. */
typedef struct Recipe {
    uint32_t text_length;
    uint16_t part_count;
    bool is_utf16;
    RecipePart parts[];
} Recipe;

/* The body of a native method of this name, whose arguments are the values and then the recipe. May GC. */
#define CONCATENATE_NAME "concatenate"
VmFunction concatenate;
