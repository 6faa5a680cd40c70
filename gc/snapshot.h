/* gc/snapshot.h: the heap as a boot image holds it: the bottom of the old generation, and nothing else. */
#pragma once

#include "core/base.h"

typedef struct HeapSnapshot {
    void *objects; /* On a page boundary. */
    size_t size;
    void *cell_map;
    size_t cell_map_size;
} HeapSnapshot;

/* Describes a heap that has just had a full collection. The world must be stopped. */
HeapSnapshot heap_snapshot(void);

/* Whether the new heap could take `size` bytes and hardly notice. */
bool heap_has_room_for_snapshot(size_t size);

/* Takes `size` bytes of the new heap as used, and returns the places that the caller must fill. It may map a
 * file over `objects`. From then on they are ordinary old objects. */
HeapSnapshot heap_adopt_snapshot(size_t size);
