/* gc/spaces.c: the heap's address ranges, and the memory behind them. */
#include "gc/spaces.h"

#include "core/fatal.h"
#include "core/options.h"
#include "core/pages.h"
#include "core/vm.h"

#include <sys/mman.h>
#include <unistd.h>

/* As a header it names no class that is likely to exist, and as a Ref it lies beyond most heaps. */
#define POISON 0xdb

/* Each space begins with small pages. A small program would not fill a huge one. And the old generation is
 * first touched during pauses, where a huge page costs milliseconds if a hypervisor must first find memory
 * for it. */
#define YOUNG_IN_SMALL_PAGES HUGE_PAGE
#define OLD_IN_SMALL_PAGES (128 * MIB)

char *heap_base;
Heap heap;

/* Leaves out a last huge page that is not whole. */
static void advise_huge_pages(const Space *space, const char *end)
{
    size_t small = space == OLD ? OLD_IN_SMALL_PAGES : YOUNG_IN_SMALL_PAGES;
    uintptr_t first = align_up((uintptr_t)space->base + small, HUGE_PAGE);
    uintptr_t last = (uintptr_t)end & ~(HUGE_PAGE - 1);
    if (first < last)
        pages_advise_huge((void *)first, last - first, true);
}

static void space_place(Space *space, char *base, char *limit)
{
    *space = (Space){.top = base,
                     .end = base,
                     .start = base,
                     .untouched = base,
                     .prefaulted = base,
                     .base = base,
                     .limit = limit};
}

bool spaces_reserve(size_t old_limit, size_t eden_limit, size_t survivor_limit)
{
    const size_t limits[SPACE_COUNT] = {old_limit, survivor_limit, eden_limit, survivor_limit};
    heap.span = 0;
    for (int i = 0; i < SPACE_COUNT; i++)
        heap.span += align_up(limits[i], HUGE_PAGE);

    /* Just above Metaspace, compiled code reaches the table of classes by a 32-bit distance from the heap. */
    char *range =
        pages_reserve_near(metaspace_is_at_home() ? (char *)vm + 2 * GIB : NULL, heap.span + HUGE_PAGE);
    if (range == NULL)
        return false;
    heap_base = (char *)align_up((uintptr_t)range, HUGE_PAGE);

    char *next = heap_base;
    for (int i = 0; i < SPACE_COUNT; i++) {
        space_place(&heap.spaces[i], next, next + align_up(limits[i], HUGE_PAGE));
        next = heap.spaces[i].limit;
    }
    heap.from = &heap.spaces[SPACE_SURVIVOR_0];
    heap.to = &heap.spaces[SPACE_SURVIVOR_1];

    /* No object may be at distance zero, which is null. */
    space_place(OLD, page_above(heap_base + 1), OLD->limit);
    mprotect(heap_base, heap_distance(OLD->base), PROT_NONE);
    return true;
}

void space_resize(Space *space, size_t capacity)
{
    char *end = MAX_OF(space->base + capacity, space->top);
    vm_assert(end <= space->limit);

    if (end > space->end)
        advise_huge_pages(space, end);

    if (options.AlwaysPreTouch && end > space->end) {
        char *first = page_below(space->end);
        pages_populate(first, (size_t)(end - first));
        space->prefaulted = MAX_OF(space->prefaulted, end);
    }

    char *surplus = page_above(end);
    char *mapped = page_above(MAX_OF(space->untouched, space->prefaulted));
    if (surplus < mapped && pages_discard(surplus, (size_t)(mapped - surplus))) {
        space->untouched = MIN_OF(space->untouched, surplus);
        space->prefaulted = MIN_OF(space->prefaulted, surplus);
    }
    store_relaxed(&space->end, end);
}

void space_truncate(Space *space, char *top)
{
    poison_if_stressed(top, space->top);
    space->untouched = MAX_OF(space->untouched, space->top);
    store_relaxed(&space->top, top);
}

char *space_take_below(Space *space, const char *end, size_t needed, size_t wanted, size_t *size)
{
    char *top = load_relaxed(&space->top);
    do {
        if (top > end || needed > (size_t)(end - top))
            return NULL;
        *size = MIN_OF(wanted, (size_t)(end - top));
    } while (!compare_and_swap(&space->top, &top, top + *size));
    return top;
}

void space_zero(const Space *space, char *start, size_t size)
{
    if (start < space->untouched)
        memset(start, 0, MIN_OF(size, (size_t)(space->untouched - start)));
}

void poison_if_stressed(char *start, const char *end)
{
    if (options.stress_gc_interval != 0 && start < end)
        memset(start, POISON, (size_t)(end - start));
}
