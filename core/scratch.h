/* core/scratch.h: short-lived C memory for one thread's task, outside Metaspace. */
#pragma once

#include "core/base.h"

/* Like calloc and realloc, but running out of C memory ends the VM with a message, as on HotSpot. */
void *native_allocate(size_t size);
void *native_resize(void *block, size_t size);

/* A region that is released all at once. A zeroed Scratch is empty and ready. */
typedef struct Scratch {
    struct ScratchChunk *chunk;
    char *top, *end;
} Scratch;

/* Returns zeroed, 8-byte aligned memory. */
void *scratch_allocate(Scratch *scratch, size_t size);
void scratch_release(Scratch *scratch);

#define scratch_array(scratch, Type, count) \
    ((Type *)scratch_allocate(scratch, sizeof(Type) * (size_t)(count)))

/* A growing array in malloc memory, which its user frees. A zeroed one is empty and ready. */
#define VECTOR(Type)            \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

/* Doubles `*capacity` and returns the moved items. */
void *vector_grow(void *items, size_t *capacity, size_t item_size);

#define vector_push(vector, ...)                                                                             \
    do {                                                                                                     \
        if ((vector)->count == (vector)->capacity)                                                           \
            (vector)->items = vector_grow((vector)->items, &(vector)->capacity, sizeof((vector)->items[0])); \
        (vector)->items[(vector)->count] = (__VA_ARGS__);                                                    \
        (vector)->count++;                                                                                   \
    } while (0)
