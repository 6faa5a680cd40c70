/* natives/management/threads.c: ThreadMXBean. */
#include "gc/statistics.h"
#include "natives/management/census.h"
#include "natives/management/interface.h"
#include "runtime/calls.h"
#include "runtime/continuations/stack_view.h"
#include "runtime/fill.h"

#include <stdlib.h>

/* What ThreadInfo's constructor finds in a thread's status besides its state. */
#define FLAG_SUSPENDED 0x00100000
#define FLAG_IN_NATIVE 0x00400000

#define THREAD_INFO "java/lang/management/ThreadInfo"

/* The library has checked the ids, and made any array for the results as long as theirs. */
static int64_t id_at(jlongArray ids, int32_t index)
{
    return ((const int64_t *)array_data(jobject_get(ids)))[index];
}

/* ---- ThreadInfo */

typedef struct Snapshots {
    ThreadSnapshot *items; /* One with a null `object` stands for a thread that is not alive. */
    int32_t count;
} Snapshots;

/* Of the given threads, or with null `ids` of them all. May GC. */
static Snapshots take_snapshots(Thread *self, jlongArray ids, SnapshotRequest request)
{
    world_stop(self, "ThreadDump");
    Census census = census_take(self);
    Snapshots snapshots = {.count =
                               ids == NULL ? (int32_t)census.threads.count : array_length(jobject_get(ids))};
    snapshots.items = native_allocate(sizeof(ThreadSnapshot) * (size_t)snapshots.count);
    for (int32_t index = 0; index < snapshots.count; index++) {
        const Thread *thread =
            ids == NULL ? census.threads.items[index].value : census_thread(&census, id_at(ids, index));
        if (thread != NULL) {
            StackView view;
            stack_view_platform(&view, thread);
            snapshots.items[index] = snapshot_take(&census, &view.thread, request);
        }
    }
    census_release(&census);
    world_resume(self);
    return snapshots;
}

static int64_t waiting_millis(const WaitTotals *totals)
{
    return threads_contention_is_timed() ? totals->nanos / NANOS_PER_MILLI : -1;
}

/* Pushes the monitors, their depths and the synchronizers as three arrays. May GC. */
static bool push_lock_arrays(Thread *self, const ThreadSnapshot *snapshot, Argument *arrays)
{
    int32_t held = 0;
    for (size_t index = 0; index < snapshot->monitors.count; index++)
        held += !snapshot->monitors.items[index].released;
    const int32_t lengths[] = {held, held, (int32_t)snapshot->synchronizers.count};
    for (size_t index = 0; index < COUNT_OF(lengths); index++) {
        Class *array_class = vm->known.arrays[index == 1 ? TYPE_INT : TYPE_REFERENCE];
        arrays[index].l = roots_push(self, array_new(self, array_class, lengths[index]));
        if (error_pending(self))
            return false;
    }

    held = 0;
    for (size_t index = 0; index < snapshot->monitors.count; index++) {
        const EnteredMonitor *monitor = &snapshot->monitors.items[index];
        if (monitor->released)
            continue;
        fill_element(self, arrays[0].l, held, handle_get(monitor->object));
        ((int32_t *)array_data(handle_get(arrays[1].l)))[held++] = monitor->depth;
    }
    for (size_t index = 0; index < snapshot->synchronizers.count; index++)
        fill_element(self, arrays[2].l, (int32_t)index, handle_get(snapshot->synchronizers.items[index]));
    return true;
}

/* May GC. */
static Object *thread_info_new(Thread *self, Class *info_class, const ThreadSnapshot *snapshot)
{
    enum { FIRST_LOCK_ARRAY = 10, LOCK_ARRAYS = 3 };
    ROOT_SCOPE(self);
    Argument arguments[FIRST_LOCK_ARRAY + LOCK_ARRAYS] = {
        {0},
        {.l = snapshot->object},
        {.i = (int32_t)snapshot->status | (snapshot->suspended ? FLAG_SUSPENDED : 0) |
              (snapshot->in_native ? FLAG_IN_NATIVE : 0)},
        {.l = snapshot->blocker},
        {.l = snapshot->blocker_owner},
        {.j = (int64_t)snapshot->blocked.count},
        {.j = waiting_millis(&snapshot->blocked)},
        {.j = (int64_t)snapshot->waited.count},
        {.j = waiting_millis(&snapshot->waited)},
        {.l = roots_push(self, stack_trace_new(self, snapshot->frames.items, snapshot->frames.count))},
    };
    if (error_pending(self) || !push_lock_arrays(self, snapshot, arguments + FIRST_LOCK_ARRAY))
        return NULL;
    return instance_construct(self, info_class,
                              "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
                              "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
                              arguments);
}

/* Fills `infos`, unless an exception is pending, and releases the snapshots. May GC. */
static void turn_into_infos(Thread *self, Snapshots snapshots, Handle infos)
{
    for (int32_t index = 0; index < snapshots.count; index++) {
        ThreadSnapshot *snapshot = &snapshots.items[index];
        if (handle_get(snapshot->object) != NULL && !error_pending(self))
            fill_element(self, infos, index,
                         thread_info_new(self, object_class(handle_get(infos))->component, snapshot));
        snapshot_release(snapshot);
    }
    free(snapshots.items);
}

jint management_thread_infos(JNIEnv *env, jlongArray ids, jint max_depth, jobjectArray infos)
{
    ENTER_VM(env);
    turn_into_infos(self, take_snapshots(self, ids, (SnapshotRequest){.max_depth = max_depth}),
                    handle_of_jobject(infos));
    return 0;
}

jobjectArray management_dump_threads(JNIEnv *env, jlongArray ids, jboolean monitors, jboolean synchronizers,
                                     jint max_depth)
{
    ENTER_VM(env);
    Class *array_class = class_load_by_name(self, loader_boot(), "[L" THREAD_INFO ";");
    if (array_class == NULL)
        return NULL;
    Snapshots snapshots =
        take_snapshots(self, ids, (SnapshotRequest){max_depth, monitors, synchronizers, false});
    Handle infos = roots_push(self, array_new(self, array_class, snapshots.count));
    turn_into_infos(self, snapshots, infos);
    return error_pending(self) ? NULL : jni_local(self, handle_get(infos));
}

/* Returns null if there are none. */
jobjectArray management_deadlocked_threads(JNIEnv *env, jboolean monitors_only)
{
    ENTER_VM(env);
    world_stop(self, "FindDeadlocks");
    Census census = census_take(self);
    Deadlocks deadlocks = deadlocks_find(&census, monitors_only);
    Ref *found = self->roots_top;
    for (size_t index = 0; index < deadlocks.count; index++) {
        for (size_t member = 0; member < deadlocks.items[index].count; member++)
            roots_push(self, ref_decode(deadlocks.items[index].items[member]->object));
    }
    int32_t count = (int32_t)(self->roots_top - found);
    deadlocks_release(&deadlocks);
    census_release(&census);
    world_resume(self);

    Object *threads = count == 0 ? NULL : known_array_new(self, KNOWN_Thread, count);
    for (int32_t index = 0; threads != NULL && index < count; index++)
        array_store_ref(self, threads, index, ref_decode(found[index]));
    return jni_local(self, threads);
}

bool management_reset_contention(Thread *self, int64_t id, bool counts, bool times)
{
    bool found = false;
    world_stop(self, "ResetContention");
    Census census = census_take(self);
    for (size_t row = 0; row < census.threads.count; row++) {
        Thread *thread = census.threads.items[row].value;
        if (id != 0 && census.threads.items[row].key != (uint64_t)id)
            continue;
        found = true;
        if (counts)
            thread->blocked.count = thread->waited.count = 0;
        if (times)
            thread->blocked.nanos = thread->waited.nanos = 0;
    }
    census_release(&census);
    world_resume(self);
    return found;
}

/* ---- Processor time and allocation */

typedef enum Measure { MEASURE_USER_TIME, MEASURE_TOTAL_TIME, MEASURE_ALLOCATION } Measure;

static int64_t measure_thread(const Thread *thread, Measure measure)
{
    if (thread == NULL)
        return -1;
    if (measure == MEASURE_ALLOCATION)
        return (int64_t)heap_thread_allocated_bytes(thread);
    return thread_cpu_nanos(thread, measure == MEASURE_USER_TIME);
}

/* Replaces each id by its thread's figure. Only a TLAB needs its thread to stand still. May GC. */
static void measure_threads(Thread *self, int64_t *values, int32_t count, Measure measure)
{
    if (measure == MEASURE_ALLOCATION)
        world_stop(self, "ThreadAllocatedBytes");
    else
        lock_acquire(LOCK_THREAD_LIST);
    Census census = census_take(self);
    for (int32_t index = 0; index < count; index++)
        values[index] = measure_thread(census_thread(&census, values[index]), measure);
    census_release(&census);
    if (measure == MEASURE_ALLOCATION)
        world_resume(self);
    else
        lock_release(LOCK_THREAD_LIST);
}

static jlong measure_one(JNIEnv *env, int64_t id, Measure measure)
{
    ENTER_VM(env);
    if (id == 0)
        return measure_thread(self, measure);
    measure_threads(self, &id, 1, measure);
    return id;
}

static void measure_each(JNIEnv *env, jlongArray ids, jlongArray results, Measure measure)
{
    ENTER_VM(env);
    int32_t count = array_length(jobject_get(ids));
    size_t size = sizeof(int64_t) * (size_t)count;
    int64_t *values = memcpy(native_allocate(size), array_data(jobject_get(ids)), size);
    measure_threads(self, values, count, measure);
    memcpy(array_data(jobject_get(results)), values, size);
    free(values);
}

jlong management_cpu_time(JNIEnv *env, jlong id, jboolean with_system)
{
    return measure_one(env, id, with_system ? MEASURE_TOTAL_TIME : MEASURE_USER_TIME);
}

void management_cpu_times(JNIEnv *env, jlongArray ids, jlongArray times, jboolean with_system)
{
    measure_each(env, ids, times, with_system ? MEASURE_TOTAL_TIME : MEASURE_USER_TIME);
}

jlong management_allocated_bytes(JNIEnv *env, jlong id)
{
    return measure_one(env, id, MEASURE_ALLOCATION);
}

void management_allocated_bytes_each(JNIEnv *env, jlongArray ids, jlongArray sizes)
{
    measure_each(env, ids, sizes, MEASURE_ALLOCATION);
}

static void subtract_unused_tlab(Thread *thread, void *total)
{
    *(size_t *)total -= (size_t)(thread->tlab_end - thread->tlab_top);
}

jlong management_allocated_bytes_total(JNIEnv *env)
{
    ENTER_VM(env);
    world_stop(self, "ThreadAllocatedBytes");
    AllocationStatistics statistics = heap_allocation_statistics();
    size_t total = statistics.tlab_bytes - statistics.tlab_wasted_bytes + statistics.direct_bytes;
    threads_each(subtract_unused_tlab, &total);
    world_resume(self);
    return (jlong)total;
}
