/* gc/snapshot.c: the heap as a boot image holds it. */
#include "gc/snapshot.h"

#include "gc/cards.h"

HeapSnapshot heap_snapshot(void)
{
    vm_check(young_used() == 0);
    size_t words = align_up(heap_distance(OLD->top), CARD_SIZE) / CARD_SIZE;
    return (HeapSnapshot){OLD->start, space_used(OLD), cell_map, words * sizeof(uint64_t)};
}

/* The old generation never shrinks below its first capacity unless the heap is full. So the pages of a file
 * are never given back, which would not leave them zero. */
bool heap_has_room_for_snapshot(size_t size)
{
    return size <= space_capacity(OLD) / 4;
}

HeapSnapshot heap_adopt_snapshot(size_t size)
{
    vm_check(space_used(OLD) == 0);
    OLD->top += size;
    return heap_snapshot();
}
