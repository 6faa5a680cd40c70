/* gc/inspect.c: a simple, distrustful trace of the heap. It borrows the mark bitmap, a bit for each
 * object. */
#include "gc/inspect.h"

#include "core/scratch.h"
#include "gc/cards.h"
#include "gc/collect/mark.h"
#include "gc/collect/roots.h"

#include <stdlib.h>

#define HEADER_COLLECTOR_BITS (UINT64_C(15) << HEADER_COLLECTOR_SHIFT)

typedef struct Tour {
    VECTOR(Ref) unvisited;
    const Object *holder; /* Of the cell at hand; NULL for a root. */
} Tour;

__attribute__((noreturn)) static void report(const Tour *tour, const Ref *cell, const char *fault)
{
    if (tour->holder == NULL)
        vm_fatal("broken heap: the root at %p holds %#x, %s", (const void *)cell, *cell, fault);
    vm_fatal("broken heap: offset %td of the %s at %p holds %#x, %s",
             (const char *)cell - (const char *)tour->holder, object_class(tour->holder)->name->text,
             (const void *)tour->holder, *cell, fault);
}

static void check_target(const Tour *tour, const Ref *cell)
{
    const Object *object = ref_decode_nonnull(*cell);
    const char *address = (const char *)object;
    const Space *space = heap.spaces;
    while (space < heap.spaces + SPACE_COUNT && (address < space->start || address >= space->top))
        space++;
    if (space == heap.spaces + SPACE_COUNT)
        report(tour, cell, "which is in no space");
    if ((object->header & HEADER_COLLECTOR_BITS) != 0 || object_class(object) == NULL)
        report(tour, cell, "which has no header");
    if (object_size(object) > (size_t)(space->top - address))
        report(tour, cell, "which ends beyond its space");
}

static void follow(Ref *cell, void *context)
{
    Tour *tour = context;
    if (*cell != 0 && ((size_t)*cell * OBJECT_ALIGNMENT >= heap.span || !bitmap_test(marks.bits, *cell))) {
        check_target(tour, cell);
        bitmap_set_bits(marks.bits, *cell, 1, false);
        vector_push(&tour->unvisited, *cell);
    }
}

static void follow_field(Ref *cell, void *context)
{
    if ((char *)cell < OLD->limit) {
        if (!bitmap_test(cell_map, cell_index(cell)))
            report(context, cell, "but the cell map has no bit for it");
        if (heap_is_young(*cell) && card_table[heap_distance(cell) / CARD_SIZE] != CARD_DIRTY)
            report(context, cell, "which is young, but its card is clean");
    }
    follow(cell, context);
}

void heap_each_object(void (*visit)(Object *object, void *context), void *context)
{
    Tour tour = {0};
    for (size_t part = 0, parts = roots_divide(); part < parts; part++)
        roots_visit_part(part, ROOTS_FOR_MARKING, follow, &tour);

    while (tour.unvisited.count > 0) {
        Object *object = ref_decode_nonnull(tour.unvisited.items[--tour.unvisited.count]);
        tour.holder = NULL;
        follow(&object_class(object)->mirror, &tour);
        tour.holder = object;
        object_each_cell(object, header_layout(object->header), follow_field, &tour);
        visit(object, context);
    }
    free(tour.unvisited.items);
    marks_clear();
}

HeapPlace heap_place_of(const void *address)
{
    const Space *space = heap.spaces;
    while ((const char *)address >= space->limit)
        space++;
    HeapPool pool = space == OLD ? POOL_OLD : space == EDEN ? POOL_EDEN : POOL_SURVIVOR;
    return (HeapPlace){pool, (size_t)((const char *)address - space->base)};
}

static void count_cell(Ref *cell, void *count)
{
    ++*(size_t *)count;
}

/* A stray bit would make a young collection take a number for a reference. */
static void check_no_stray_cells(Object *object, void *context)
{
    if ((char *)object >= OLD->limit)
        return;
    size_t cells = 0, bits = 0, end = cell_index((char *)object + object_size(object));
    object_each_cell(object, header_layout(object->header), count_cell, &cells);
    for (size_t bit = cell_index(object); (bit = bitmap_find(cell_map, bit, end, true)) < end; bit++)
        bits++;
    if (bits != cells)
        vm_fatal("broken heap: the %s at %p has %zu cells, but %zu bits in the cell map",
                 object_class(object)->name->text, (void *)object, cells, bits);
}

void heap_verify(void)
{
    heap_each_object(check_no_stray_cells, NULL);
}
