/* natives/management/census.c: threads, their locks and their deadlocks. */
#include "natives/management/census.h"

#include "core/vm.h"
#include "gc/access.h"
#include "gc/inspect.h"
#include "runtime/stack_walk.h"
#include "threads/safepoint.h"

#include <stdlib.h>

static int compare_entries(const void *a, const void *b)
{
    uint64_t first = ((const CensusEntry *)a)->key, second = ((const CensusEntry *)b)->key;
    return (first > second) - (first < second);
}

static void sort_table(CensusTable *table)
{
    if (table->count > 1)
        qsort(table->items, table->count, sizeof table->items[0], compare_entries);
}

/* The first row whose key is not below `key`. */
static size_t lower_bound(const CensusTable *table, uint64_t key)
{
    size_t low = 0, high = table->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (table->items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void *look_up(const CensusTable *table, uint64_t key)
{
    size_t row = lower_bound(table, key);
    return row < table->count && table->items[row].key == key ? table->items[row].value : NULL;
}

static uint64_t id_of(const Census *census, const Object *thread_object)
{
    return (uint64_t)object_load_long(census->self, thread_object, KNOWN_OFFSET(Thread, tid));
}

static void add_thread(Thread *thread, void *context)
{
    Census *census = context;
    if (thread->counted)
        vector_push(&census->threads, (CensusEntry){id_of(census, ref_decode(thread->object)), thread});
}

Census census_take(Thread *self)
{
    Census census = {.self = self};
    threads_each(add_thread, &census);
    sort_table(&census.threads);
    return census;
}

void census_release(Census *census)
{
    free(census->threads.items);
    free(census->monitor_owners.items);
    free(census->synchronizers.items);
}

Thread *census_thread(const Census *census, int64_t id)
{
    return look_up(&census->threads, (uint64_t)id);
}

static void add_monitors(Thread *thread, void *owners)
{
    for (const HeldLock *lock = thread->locks; lock < thread->locks_top; lock++) {
        if (lock->object != 0 && lock->object != thread->blocked_on)
            vector_push((CensusTable *)owners, (CensusEntry){lock->object, thread});
    }
}

static Thread *find_monitor_owner(Census *census, Ref object)
{
    if (!census->knows_monitors) {
        threads_each(add_monitors, &census->monitor_owners);
        sort_table(&census->monitor_owners);
        census->knows_monitors = true;
    }
    return look_up(&census->monitor_owners, object);
}

/* NULL unless `object` is a java.util.concurrent lock that some thread holds exclusively. */
static Object *synchronizer_owner(const Census *census, const Object *object)
{
    const Class *ownable = LOADED_CLASS(AbstractOwnableSynchronizer);
    if (ownable == NULL || !class_is_subtype(object_class(object), ownable))
        return NULL;
    return object_load_ref(census->self, object,
                           KNOWN_OFFSET(AbstractOwnableSynchronizer, exclusiveOwnerThread));
}

Object *census_blocker(const Census *census, const Thread *thread)
{
    if (status_is_parked(thread->status))
        return object_load_ref(census->self, ref_decode(thread->object), KNOWN_OFFSET(Thread, parkBlocker));
    return ref_decode(thread->blocked_on);
}

Object *census_blocker_owner(Census *census, const Thread *thread)
{
    const Object *blocker = census_blocker(census, thread);
    if (blocker == NULL)
        return NULL;
    if (status_is_parked(thread->status))
        return synchronizer_owner(census, blocker);
    const Thread *owner = find_monitor_owner(census, thread->blocked_on);
    return owner == NULL ? NULL : ref_decode(owner->object);
}

/* ---- Deadlocks */

/* Returns the row in `threads` of the thread that holds up the one in `row`, or `threads.count`. */
static size_t holder_row(Census *census, size_t row, bool monitors_only)
{
    const Thread *thread = census->threads.items[row].value;
    if (thread->status != STATUS_BLOCKED && (monitors_only || !status_is_parked(thread->status)))
        return census->threads.count;
    const Object *owner = census_blocker_owner(census, thread);
    if (owner == NULL || ref_encode(owner) == thread->object ||
        look_up(&census->threads, id_of(census, owner)) == NULL)
        return census->threads.count;
    return lower_bound(&census->threads, id_of(census, owner));
}

/* A thread waits for at most one other, so from each there is just one path to follow. It ends at a thread
 * that can run, at one that an earlier search has been to, or by meeting itself. */
Deadlocks deadlocks_find(Census *census, bool monitors_only)
{
    Deadlocks deadlocks = {0};
    size_t count = census->threads.count;
    size_t *found_by = native_allocate(count * sizeof *found_by);
    for (size_t search = 1; search <= count; search++) {
        Deadlock path = {0};
        size_t row = search - 1;
        for (; row < count && found_by[row] == 0; row = holder_row(census, row, monitors_only)) {
            found_by[row] = search;
            vector_push(&path, census->threads.items[row].value);
        }
        if (row < count && found_by[row] == search)
            vector_push(&deadlocks, path);
        else
            free(path.items);
    }
    free(found_by);
    return deadlocks;
}

void deadlocks_release(Deadlocks *deadlocks)
{
    for (size_t index = 0; index < deadlocks->count; index++)
        free(deadlocks->items[index].items);
    free(deadlocks->items);
}

/* ---- Snapshots */

/* A report that lacks some locks is better than a VM that has run out of handles. */
static bool has_handles_for_locks(const Thread *self)
{
    return self->roots_end - self->roots_top > (self->roots_end - self->roots) / 2;
}

static void add_entered(Thread *self, const Thread *thread, ThreadSnapshot *snapshot, Ref object,
                        int32_t depth)
{
    if (has_handles_for_locks(self))
        vector_push(&snapshot->monitors, (EnteredMonitor){roots_push(self, ref_decode(object)), depth,
                                                          object == thread->blocked_on});
}

/* The locks of frames lie on the lock stack in the order of those frames, with JNI's among them. */
static void capture_monitors(Thread *self, const Thread *thread, ThreadSnapshot *snapshot)
{
    const HeldLock *lock = thread->locks_top;
    StackWalk walk = stack_walk_begin(thread);
    for (int32_t depth = 0; depth < (int32_t)snapshot->frames.count && stack_walk_next(&walk); depth++) {
        ptrdiff_t frame = thread->stack_base - (char *)walk.frame;
        for (; lock > thread->locks; lock--) {
            if (stack_walk_holds(&walk, thread, lock - 1))
                add_entered(self, thread, snapshot, lock[-1].object, depth);
            else if (lock[-1].frame != 0 && lock[-1].frame <= frame)
                break;
        }
    }
    for (lock = thread->locks_top; lock > thread->locks; lock--) {
        if (lock[-1].frame == 0 && lock[-1].object != 0 && !lock[-1].recursive)
            add_entered(self, thread, snapshot, lock[-1].object, -1);
    }
}

static void add_synchronizer(Object *object, void *context)
{
    Census *census = context;
    const Object *owner = synchronizer_owner(census, object);
    if (owner != NULL)
        vector_push(&census->synchronizers, (CensusEntry){ref_encode(owner), object});
}

/* These locks know their owner, but no thread knows its locks: the whole heap must be searched. */
static void capture_synchronizers(Census *census, const Thread *thread, ThreadSnapshot *snapshot)
{
    CensusTable *table = &census->synchronizers;
    if (!census->knows_synchronizers) {
        heap_each_object(add_synchronizer, census);
        sort_table(table);
        census->knows_synchronizers = true;
    }
    for (size_t row = lower_bound(table, thread->object);
         row < table->count && table->items[row].key == thread->object && has_handles_for_locks(census->self);
         row++)
        vector_push(&snapshot->synchronizers, roots_push(census->self, table->items[row].value));
}

static bool runs_native_method(const Thread *thread)
{
    StackWalk walk = stack_walk_begin(thread);
    return thread->status == STATUS_RUNNABLE && stack_walk_next(&walk) &&
           (walk.method->access & ACC_NATIVE) != 0;
}

static WaitTotals totals_so_far(const WaitTotals *totals)
{
    return (WaitTotals){.count = totals->count, .nanos = wait_totals_nanos(totals)};
}

ThreadSnapshot snapshot_take(Census *census, const Thread *thread, SnapshotRequest request)
{
    Thread *self = census->self;
    ThreadSnapshot snapshot = {
        .object = roots_push(self, ref_decode(thread->object)),
        .status = thread->status,
        .suspended = (load_relaxed(&thread->state) & STATE_SUSPENDED) != 0,
        .in_native = thread->object != self->object && runs_native_method(thread),
        .blocked = totals_so_far(&thread->blocked),
        .waited = totals_so_far(&thread->waited),
    };
    snapshot.blocker = roots_push(self, census_blocker(census, thread));
    snapshot.blocker_owner =
        roots_push(self, request.without_owner ? NULL : census_blocker_owner(census, thread));
    stack_trace_capture(self, thread, request.max_depth, &snapshot.frames);
    if (request.monitors)
        capture_monitors(self, thread, &snapshot);
    if (request.synchronizers)
        capture_synchronizers(census, thread, &snapshot);
    return snapshot;
}

void snapshot_release(ThreadSnapshot *snapshot)
{
    free(snapshot->frames.items);
    free(snapshot->monitors.items);
    free(snapshot->synchronizers.items);
}
