/* natives/unsafe/memory.c: Unsafe's blocks of C memory, and its bulk operations. The library has checked the
 * arguments, and that a base is null or a primitive array. */
#include "natives/unsafe/memory.h"

#include "core/system.h"
#include "gc/access.h"
#include "gc/copy.h"
#include "runtime/faults.h"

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

/* The bytes named by the base at `index` and the offset after it, which the caller is about to touch. */
static char *touch_bytes(Thread *self, Slot *arguments, unsigned index, size_t size, bool writes)
{
    const Object *base = object_argument(arguments, index);
    size_t offset = (size_t)ARGUMENT(arguments, index + 1).j;
    access_probe(self, base, offset, size, ACCESS_PLAIN, !writes, writes);
    return (char *)((uintptr_t)base + offset);
}

/* (base, offset, size, value) */
static Slot set_bytes(Thread *self, Slot *arguments)
{
    size_t size = (size_t)ARGUMENT(arguments, 4).j;
    memset(touch_bytes(self, arguments, 1, size, true), ARGUMENT(arguments, 6).i, size);
    return NO_VALUE;
}

/* (source base, source offset, target base, target offset, size) */
static Slot copy_bytes(Thread *self, Slot *arguments)
{
    size_t size = (size_t)ARGUMENT(arguments, 7).j;
    const char *from = touch_bytes(self, arguments, 1, size, false);
    char *to = touch_bytes(self, arguments, 4, size, true);
    if (size <= MOST_SHORT_COPY)
        copy_primitives(to, from, size);
    else
        memmove(to, from, size);
    return NO_VALUE;
}

ALWAYS_INLINE void reverse_elements(char *at, size_t size, size_t element_size)
{
    for (const char *end = at + size; at < end; at += element_size) {
        uint64_t element = 0;
        memcpy(&element, at, element_size);
        element = __builtin_bswap64(element) >> (64 - 8 * element_size);
        memcpy(at, &element, element_size);
    }
}

/* The same, followed by the size of an element: 2, 4 or 8. */
static Slot copy_and_swap_bytes(Thread *self, Slot *arguments)
{
    size_t size = (size_t)ARGUMENT(arguments, 7).j;
    int64_t element_size = ARGUMENT(arguments, 9).j;
    copy_bytes(self, arguments);
    char *to = touch_bytes(self, arguments, 4, size, true);
    if (element_size == 2)
        reverse_elements(to, size, 2);
    else if (element_size == 4)
        reverse_elements(to, size, 4);
    else
        reverse_elements(to, size, 8);
    return NO_VALUE;
}

Slot unsafe_set_memory(Thread *self, Slot *arguments)
{
    return throw_on_fault(self, arguments, set_bytes);
}

Slot unsafe_copy_memory(Thread *self, Slot *arguments)
{
    return throw_on_fault(self, arguments, copy_bytes);
}

Slot unsafe_copy_swap_memory(Thread *self, Slot *arguments)
{
    return throw_on_fault(self, arguments, copy_and_swap_bytes);
}
