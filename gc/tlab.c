/* gc/tlab.c: how threads share Eden: by TLABs, by one atomic bump pointer, or under a lock.
 *
 * A TLAB is zeroed when it is taken, and is small enough to still be in the first-level cache when its
 * objects are written. It starts smaller yet and doubles at each refill, so that many quiet threads waste
 * little. */
#include "gc/tlab.h"

#include "core/lock.h"
#include "core/log.h"
#include "core/options.h"
#include "gc/sizing.h"
#include "gc/spaces.h"
#include "gc/statistics.h"

#include <stdlib.h>

/* Unless -XX:TLABSize or -XX:MinTLABSize asks for more. */
#define LARGEST_TLAB (32 * KIB)

/* A TLAB with more than this fraction left is kept, and an object that does not fit goes beside it. */
#define WASTE_FRACTION 16

/* Written by its thread, and by others while that is stopped. */
typedef struct TlabStatistics {
    AllocationStatistics counts;
    size_t allocated; /* With the whole of the current TLAB. */
    size_t next_size;
    char *start; /* Of the current TLAB. */
} TlabStatistics;

static AllocationStatistics of_ended_threads; /* Under LOCK_HEAP. */

static TlabStatistics *statistics_of(Thread *self)
{
    if (unlikely(self->tlab_statistics == NULL)) {
        TlabStatistics *statistics = native_allocate(sizeof(TlabStatistics));
        statistics->next_size = align_up(MAX_OF(options.TLABSize, options.MinTLABSize), sizeof(uint64_t));
        self->tlab_statistics = statistics;
    }
    return self->tlab_statistics;
}

void tlab_count_direct(Thread *self, size_t size)
{
    TlabStatistics *statistics = statistics_of(self);
    statistics->counts.direct_objects++;
    statistics->counts.direct_bytes += size;
    statistics->allocated += size;
}

char *tlab_start(const Thread *thread)
{
    return thread->tlab_statistics->start;
}

static void retire(Thread *thread)
{
    if (thread->tlab_end == NULL)
        return;
    TlabStatistics *statistics = thread->tlab_statistics;
    size_t unused = (size_t)(thread->tlab_end - thread->tlab_top);
    statistics->counts.tlab_wasted_bytes += unused;
    statistics->allocated -= unused;
    thread->tlab_top = thread->tlab_end = NULL;
}

static char *allocate_in_new_tlab(Thread *self, size_t size)
{
    TlabStatistics *statistics = statistics_of(self);
    size_t taken;
    char *start = space_take(EDEN, size, size + statistics->next_size, &taken);
    if (start == NULL)
        return NULL;
    space_zero(EDEN, start, taken);
    if (heap.collections == 0)
        sizing_before_first((size_t)(start - EDEN->base), taken);

    /* If no other thread came between, the new TLAB continues the old one and nothing is wasted. */
    char *place = start == self->tlab_end ? self->tlab_top : start;
    if (place == start) {
        retire(self);
        statistics->start = start;
    }
    self->tlab_top = place + size;
    self->tlab_end = start + taken;

    if (options.ResizeTLAB && statistics->next_size < LARGEST_TLAB)
        statistics->next_size = MIN_OF(2 * statistics->next_size, LARGEST_TLAB);
    statistics->counts.tlab_refills++;
    statistics->counts.tlab_bytes += taken;
    statistics->allocated += taken;
    log_at(LOG_GC_TLAB, LEVEL_TRACE, "TLAB: fill thread: %p [id: %llu] size: %zuKB refills: %zu waste: %zuB",
           (void *)self, (unsigned long long)self->id, taken / KIB, statistics->counts.tlab_refills,
           statistics->counts.tlab_wasted_bytes);
    return place;
}

/* Correct only while one thread at a time runs it. */
static char *bump_without_atomics(size_t size)
{
    char *top = load_relaxed(&EDEN->top);
    if (size > (size_t)(EDEN->end - top))
        return NULL;
    store_relaxed(&EDEN->top, top + size);
    return top;
}

static char *take_shared(size_t size)
{
    size_t taken;
    if (options.RemoveProtection == UNPROTECTED_ALLOCATION)
        return bump_without_atomics(size);
    if (options.Allocation != ALLOCATE_LOCKED)
        return space_take(EDEN, size, size, &taken);
    lock_acquire(LOCK_HEAP);
    char *place = bump_without_atomics(size);
    lock_release(LOCK_HEAP);
    return place;
}

/* -Xstress:gc counts allocations, so they must all come this way. */
static bool tlabs_in_use(void)
{
    return options.Allocation == ALLOCATE_TLAB && options.stress_gc_interval == 0 &&
           options.RemoveProtection != UNPROTECTED_ALLOCATION;
}

char *eden_allocate(Thread *self, size_t size)
{
    size_t left = (size_t)(self->tlab_end - self->tlab_top);
    if (tlabs_in_use() && size <= LARGEST_TLAB && left <= LARGEST_TLAB / WASTE_FRACTION)
        return allocate_in_new_tlab(self, size);

    char *place = take_shared(size);
    if (place != NULL) {
        space_zero(EDEN, place, size);
        tlab_count_direct(self, size);
    }
    return place;
}

static void retire_for_collection(Thread *thread, void *context)
{
    if (thread->tlab_end == NULL)
        return;
    retire(thread);
    TlabStatistics *statistics = thread->tlab_statistics;
    if (options.ResizeTLAB)
        statistics->next_size =
            align_up(MAX_OF(statistics->next_size / 4, options.MinTLABSize), sizeof(uint64_t));
}

void tlabs_retire_all(void)
{
    threads_each(retire_for_collection, NULL);
    if (log_enabled(LOG_GC_TLAB, LEVEL_DEBUG)) {
        AllocationStatistics sum = heap_allocation_statistics();
        log_write(LOG_GC_TLAB, LEVEL_DEBUG,
                  "GC(%zu) TLAB totals: refills: %zu slow allocs: %zu waste: %4.1f%%", heap.collections,
                  sum.tlab_refills, sum.direct_objects,
                  100.0 * (double)sum.tlab_wasted_bytes / (double)MAX_OF(sum.tlab_bytes, 1));
    }
}

static void add_counts(Thread *thread, void *context)
{
    if (thread->tlab_statistics == NULL)
        return;
    AllocationStatistics *sum = context;
    const AllocationStatistics *counts = &thread->tlab_statistics->counts;
    sum->tlab_refills += counts->tlab_refills;
    sum->tlab_bytes += counts->tlab_bytes;
    sum->tlab_wasted_bytes += counts->tlab_wasted_bytes;
    sum->direct_objects += counts->direct_objects;
    sum->direct_bytes += counts->direct_bytes;
}

void heap_retire_thread(Thread *self)
{
    retire(self);
    lock_acquire(LOCK_HEAP);
    add_counts(self, &of_ended_threads);
    free(self->tlab_statistics);
    self->tlab_statistics = NULL;
    lock_release(LOCK_HEAP);
}

AllocationStatistics heap_allocation_statistics(void)
{
    AllocationStatistics sum = of_ended_threads;
    threads_each(add_counts, &sum);
    return sum;
}

size_t heap_thread_allocated_bytes(const Thread *thread)
{
    const TlabStatistics *statistics = thread->tlab_statistics;
    return statistics == NULL ? 0 : statistics->allocated - (size_t)(thread->tlab_end - thread->tlab_top);
}
