/* gc/rewind.c: a heap that is no longer collected. */
#include "gc/rewind.h"

#include "core/options.h"
#include "gc/spaces.h"

HeapRange heap_stop_collecting(Thread *self)
{
    heap_collect(self, "Checkpoint", false);
    vm_check(young_used() == 0);
    heap.has_stopped_collecting = true;
    space_resize(OLD, options.MaxHeapSize);
    memory_clear(EDEN->base, (size_t)(EDEN->untouched - EDEN->base));
    return (HeapRange){EDEN->base, EDEN->limit};
}

HeapRange heap_old_range(void)
{
    return (HeapRange){OLD->start, OLD->top};
}
