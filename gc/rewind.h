/* gc/rewind.h: handing the heap to a tool that takes it back to an earlier state, where the collector would
 * free. */
#pragma once

#include "gc/heap.h"

typedef struct HeapRange {
    char *start, *end;
} HeapRange;

/* Collects for the last time, with the world stopped. Returns all of Eden's addresses, zeroed, for the tool
 * to make TLABs of. An allocation that outgrows its TLAB then goes to the probe `tlab_exhausted`. May GC. */
HeapRange heap_stop_collecting(Thread *self);

/* Where the old generation's objects lie. Mirrors and anchors are still added there. */
HeapRange heap_old_range(void);
