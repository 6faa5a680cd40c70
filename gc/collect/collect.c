/* gc/collect/collect.c: stopping the world, and choosing which collections to run. */
#include "gc/collect/collect.h"

#include "core/log.h"
#include "core/options.h"
#include "core/probes.h"
#include "gc/collect/compact.h"
#include "gc/collect/references.h"
#include "gc/collect/young.h"
#include "gc/inspect.h"
#include "gc/report.h"
#include "gc/sizing.h"
#include "gc/spaces.h"
#include "gc/tlab.h"
#include "threads/blocking.h"
#include "threads/safepoint.h"

#define ALLOCATION_FAILURE "Allocation Failure"
#define FINALIZER_GRACE_NANOS (50 * NANOS_PER_MILLI)
#define MOST_FINALIZER_STALLS 4

/* -Xstress:gc spaces its full collections out as the old generation grows, to keep their share of the time.
 */
#define STRESS_YOUNG_PER_FULL 8
#define STRESS_OLD_BYTES_PER_ALLOCATION 512

static void pause_begin(Thread *self, const char *reason)
{
    world_stop(self, reason);
    tlabs_retire_all();
}

static void pause_end(Thread *self)
{
    bool any_pending = heap.pending_references != 0;
    world_resume(self);
    if (any_pending)
        wake_all(&heap.pending_references);
}

static void collection_begin(Collector collector, const char *cause, bool clear_soft_references)
{
    if (options.VerifyBeforeGC)
        heap_verify();
    report_collection_start(collector, cause);
    references_begin(clear_soft_references);
}

static void collection_end(Thread *self, Collector collector)
{
    references_end();
    report_collection_end(self, collector);
    heap.collections++;
    if (options.VerifyAfterGC)
        heap_verify();
    PROBE(collected, self, collector == COLLECTOR_FULL);
}

/* Under stress, allocation goes on above the poison, so that a stale pointer finds no new object there. */
static void empty_eden(bool may_skip_ahead)
{
    char *top = EDEN->top;
    poison_if_stressed(EDEN->start, top);
    EDEN->untouched = MAX_OF(EDEN->untouched, top);
    bool skips = may_skip_ahead && (size_t)(top - EDEN->base) < space_capacity(EDEN) / 4;
    EDEN->start = EDEN->top = skips ? top : EDEN->base;
}

/* Returns false if the heap has no room for `request` bytes. */
static bool run_full(Thread *self, const char *cause, bool clear_soft_references, size_t request)
{
    collection_begin(COLLECTOR_FULL, cause, clear_soft_references);
    size_t examined = heap_used();
    size_t promoted = collect_full();
    empty_eden(options.stress_gc_interval != 0 && request == 0);
    space_truncate(heap.from, heap.from->start);
    bool fits = sizing_after_full(request, examined, promoted, report_pause_so_far(COLLECTOR_FULL));
    collection_end(self, COLLECTOR_FULL);
    return fits;
}

/* Returns false if a full collection must take its place, or follow it. */
static bool try_young(Thread *self, const char *cause)
{
    if (!sizing_promotion_is_safe())
        return false;
    collection_begin(COLLECTOR_YOUNG, cause, false);
    size_t examined = young_used();
    size_t promoted = collect_young();
    empty_eden(options.stress_gc_interval != 0);
    space_truncate(heap.to, heap.to->start);

    bool promotion_failed = OLD->top > OLD->end;
    if (promotion_failed)
        log_at(LOG_GC_HEAP, LEVEL_INFO, "GC(%zu) Promotion failed", heap.collections);
    else
        sizing_after_young(examined, promoted, report_pause_so_far(COLLECTOR_YOUNG));
    collection_end(self, COLLECTOR_YOUNG);
    return !promotion_failed;
}

static char *take_exactly(Space *space, size_t size)
{
    size_t taken;
    return space_take(space, size, size, &taken);
}

static char *take_where_it_belongs(size_t size, bool for_old)
{
    return take_exactly(for_old || sizing_is_for_old(size) ? OLD : EDEN, size);
}

/* A program can make finalizable garbage faster than the one Finalizer thread gets through it. So the world
 * goes on without this thread for as long as that backlog shrinks. On a busy machine it may not for a
 * while, so each wait in vain is followed by a longer one. Returns true once `size` bytes fit. */
static bool outwait_finalizers(Thread *self, size_t size)
{
    unsigned stalls = 0;
    for (size_t least = SIZE_MAX, backlog; (backlog = references_awaiting_finalizers()) != 0;) {
        stalls = backlog < least ? 0 : stalls + 1;
        if (stalls > MOST_FINALIZER_STALLS)
            break;
        least = MIN_OF(least, backlog);
        pause_end(self);
        safe_state_enter(self);
        os_wait(&(uint32_t){0}, 0, clock_deadline_after(FINALIZER_GRACE_NANOS << stalls));
        safe_state_leave(self);
        pause_begin(self, "GenCollectForAllocation");
        if (run_full(self, ALLOCATION_FAILURE, true, size))
            return true;
    }
    return false;
}

static char *make_room(Thread *self, size_t size, bool for_old)
{
    /* Another thread's collection may have come first. */
    char *place = take_where_it_belongs(size, for_old);
    if (place == NULL && !for_old && !sizing_is_for_old(size) && try_young(self, ALLOCATION_FAILURE))
        place = take_where_it_belongs(size, for_old);
    if (place != NULL)
        return place;

    /* Soft references must all be cleared before an OutOfMemoryError. */
    if (run_full(self, ALLOCATION_FAILURE, false, size) || run_full(self, ALLOCATION_FAILURE, true, size) ||
        outwait_finalizers(self, size))
        return take_where_it_belongs(size, for_old);
    sizing_release_reserve(size);
    return NULL;
}

char *collect_and_take(Thread *self, size_t size, bool for_old, bool *claim)
{
    pause_begin(self, "GenCollectForAllocation");
    store_release(claim, false);
    char *place = make_room(self, size, for_old);
    pause_end(self);
    return place;
}

void collect_for_stress(Thread *self)
{
    static size_t young_since_full;
    pause_begin(self, "GenCollectForAllocation");
    size_t allocations_per_full = space_used(OLD) / STRESS_OLD_BYTES_PER_ALLOCATION;
    size_t young_per_full = MAX_OF(STRESS_YOUNG_PER_FULL, allocations_per_full / options.stress_gc_interval);
    if (++young_since_full > young_per_full || !try_young(self, "Stress")) {
        run_full(self, "Stress", false, 0);
        young_since_full = 0;
    }
    pause_end(self);
}

void heap_collect_young(Thread *self, const char *cause)
{
    pause_begin(self, "GenCollectForAllocation");
    if (!try_young(self, cause))
        run_full(self, cause, false, 0);
    pause_end(self);
}

void heap_collect(Thread *self, const char *cause, bool clear_soft_references)
{
    if (heap.has_stopped_collecting)
        return;
    pause_begin(self, "GenCollectFull");
    run_full(self, cause, clear_soft_references, 0);
    pause_end(self);
}
