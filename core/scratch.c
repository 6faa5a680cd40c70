/* core/scratch.c: short-lived C memory. */
#include "core/scratch.h"

#include "core/fatal.h"

#include <stdlib.h>
#include <string.h>

typedef struct ScratchChunk {
    struct ScratchChunk *previous;
    size_t size;
    char bytes[];
} ScratchChunk;

#define SMALLEST_CHUNK (8 * KIB)
#define LARGEST_CHUNK (64 * KIB) /* Below the size at which malloc asks the kernel each time. */

void *native_allocate(size_t size)
{
    void *block = calloc(1, MAX_OF(size, 1));
    if (block == NULL)
        fatal_out_of_memory("native memory", size);
    return block;
}

void *native_resize(void *block, size_t size)
{
    void *resized = realloc(block, MAX_OF(size, 1));
    if (resized == NULL)
        fatal_out_of_memory("native memory", size);
    return resized;
}

static NOINLINE void add_chunk(Scratch *scratch, size_t needed)
{
    size_t size = scratch->chunk == NULL ? SMALLEST_CHUNK : MIN_OF(2 * scratch->chunk->size, LARGEST_CHUNK);
    size = MAX_OF(size, needed);
    ScratchChunk *chunk = native_resize(NULL, sizeof *chunk + size);
    chunk->previous = scratch->chunk;
    chunk->size = size;
    *scratch = (Scratch){chunk, chunk->bytes, chunk->bytes + size};
}

void *scratch_allocate(Scratch *scratch, size_t size)
{
    size = align_up(size, 8);
    if (scratch->chunk == NULL || size > (size_t)(scratch->end - scratch->top))
        add_chunk(scratch, size);
    char *block = scratch->top;
    scratch->top += size;
    return memset(block, 0, size);
}

void scratch_release(Scratch *scratch)
{
    for (ScratchChunk *chunk = scratch->chunk, *previous; chunk != NULL; chunk = previous) {
        previous = chunk->previous;
        free(chunk);
    }
    *scratch = (Scratch){0};
}

void *vector_grow(void *items, size_t *capacity, size_t item_size)
{
    *capacity = MAX_OF(2 * *capacity, 8);
    return native_resize(items, *capacity * item_size);
}
