/* gc/spaces.h: how the heap is laid out. Private to gc/.
 *
 *     heap_base
 *     | null | old generation ...         | Survivor 0 ... | Eden ...       | Survivor 1 ... |
 *
 * Each space has its own range of addresses, and uses only the front of it. Eden lies between the Survivors
 * so that, whichever of them is From, one comparison tells whether a young collection must copy an object.
 *
 * The old generation's range could hold the whole heap. So a promotion never lacks an address to copy to, and
 * a full collection can always gather every live object there. gc/sizing.c keeps the sum within -Xmx. */
#pragma once

#include "gc/heap.h"
#include "gc/side_table.h"

#define HUGE_PAGE (2 * MIB)

/* Capacities are multiples of this. */
#define SPACE_GRAIN (4 * KIB)

/* Objects lie in [start, top), with gaps that nothing describes: no code walks a space by object sizes. */
typedef struct Space {
    char *top;       /* Raised by any thread; lowered only with the world stopped. */
    char *end;       /* The capacity. Only the old generation exceeds it: by promotion or by its overdraft. */
    char *start;     /* Equal to `base`, but for Eden under -Xstress:gc. */
    char *untouched; /* The bytes above both this and `top` are zero. */
    char *prefaulted; /* The pages below it have been asked of gc/prefault.c, which guards this field. */
    char *base, *limit;
} __attribute__((aligned(CACHE_LINE))) Space;

enum { SPACE_OLD, SPACE_SURVIVOR_0, SPACE_EDEN, SPACE_SURVIVOR_1, SPACE_COUNT };

/* Unless a field says otherwise, it changes only while the world is stopped. */
typedef struct Heap {
    Space spaces[SPACE_COUNT];
    Space *from, *to; /* To is empty between collections. */
    size_t span;      /* From `heap_base` to the end of the last range. */
    HeapHooks hooks;
    size_t collections;          /* Of both kinds, since the start. */
    Ref pending_references;      /* Taken under LOCK_HEAP. */
    bool has_stopped_collecting; /* See gc/rewind.h. */
} Heap;

extern HIDDEN Heap heap;

#define OLD (&heap.spaces[SPACE_OLD])
#define EDEN (&heap.spaces[SPACE_EDEN])

/* Sets `heap_base` and gives each space its range, with no capacity yet. Returns false if the OS refuses. */
bool spaces_reserve(size_t old_limit, size_t eden_limit, size_t survivor_limit);

/* Sets the capacity, to no less than is in use, and gives the memory beyond it back to the OS. */
void space_resize(Space *space, size_t capacity);

/* Declares everything from `top` up to be free. */
void space_truncate(Space *space, char *top);

/* Atomically takes `wanted` bytes, or the rest up to `end` if that is at least `needed`. Returns their start
 * and sets `*size`, or returns NULL. */
char *space_take_below(Space *space, const char *end, size_t needed, size_t wanted, size_t *size);

static inline char *space_take(Space *space, size_t needed, size_t wanted, size_t *size)
{
    return space_take_below(space, space->end, needed, wanted, size);
}

/* Zeroes bytes that were taken from `space`. */
void space_zero(const Space *space, char *start, size_t size);

/* Under -Xstress:gc, fills a vacated range so that a stale reference fails at once. */
void poison_if_stressed(char *start, const char *end);

static inline size_t space_used(const Space *space)
{
    return (size_t)(load_relaxed(&space->top) - space->start);
}

static inline size_t space_capacity(const Space *space)
{
    return (size_t)(load_relaxed(&space->end) - space->base);
}

static inline size_t space_free(const Space *space)
{
    char *top = load_relaxed(&space->top);
    return top < space->end ? (size_t)(space->end - top) : 0;
}

static inline size_t young_used(void)
{
    return space_used(EDEN) + space_used(heap.from);
}

static inline size_t young_capacity(void)
{
    return space_capacity(EDEN) + space_capacity(heap.from) + space_capacity(heap.to);
}

ALWAYS_INLINE size_t heap_distance(const void *address)
{
    return (size_t)((const char *)address - heap_base);
}

ALWAYS_INLINE Ref ref_at(const void *address)
{
    return (Ref)(heap_distance(address) / OBJECT_ALIGNMENT);
}
