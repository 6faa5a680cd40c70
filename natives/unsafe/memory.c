/* natives/unsafe/memory.c: Unsafe's blocks of C memory. */
#include "natives/unsafe/memory.h"

#include "core/system.h"

#include <stdlib.h>

static BlockUsage usage;

static void track(void *block, int sign)
{
    if (block == NULL)
        return;
    fetch_add(&usage.bytes, (size_t)sign * system_malloc_size(block));
    fetch_add(&usage.count, (size_t)sign);
}

BlockUsage unsafe_block_usage(void)
{
    return (BlockUsage){load_relaxed(&usage.bytes), load_relaxed(&usage.count)};
}

static void *address_argument(Slot *arguments, unsigned index)
{
    return (void *)(intptr_t)ARGUMENT(arguments, index).j;
}

/* The library throws OutOfMemoryError for a zero. */
Slot unsafe_allocate_memory(Thread *self, Slot *arguments)
{
    void *block = malloc((size_t)ARGUMENT(arguments, 1).j);
    track(block, 1);
    return slot_of_long((intptr_t)block);
}

Slot unsafe_reallocate_memory(Thread *self, Slot *arguments)
{
    void *block = address_argument(arguments, 1);
    track(block, -1);
    void *moved = realloc(block, (size_t)ARGUMENT(arguments, 3).j);
    track(moved == NULL ? block : moved, 1);
    return slot_of_long((intptr_t)moved);
}

Slot unsafe_free_memory(Thread *self, Slot *arguments)
{
    void *block = address_argument(arguments, 1);
    track(block, -1);
    free(block);
    return NO_VALUE;
}
