/* natives/vm/thread_snapshot.c: one thread's stack and locks, for the library's dump of all threads, virtual
 * ones included. */
#include "natives/jni_entry.h"
#include "natives/management/census.h"
#include "runtime/continuations/stack_view.h"
#include "runtime/fill.h"

#define SNAPSHOT(field) KNOWN_OFFSET(ThreadSnapshot, field)

/* ThreadSnapshot.BlockerLockType */
enum { PARK_BLOCKER, WAITING_TO_LOCK, WAITING_ON };

static ThreadSnapshot take_and_release(Thread *self, StackView *view)
{
    Census census = {.self = self};
    ThreadSnapshot snapshot = snapshot_take(
        &census, &view->thread, (SnapshotRequest){.max_depth = -1, .monitors = true, .without_owner = true});
    stack_view_release(view);
    return snapshot;
}

/* A million parked threads must not mean a million stops of the world. May GC. */
static ThreadSnapshot take(Thread *self, Handle target, Handle carrier)
{
    StackView view;
    bool is_virtual = thread_object_is_virtual(handle_get(target));
    if (is_virtual && stack_view_unmounted(&view, handle_get(target)))
        return take_and_release(self, &view);

    world_stop(self, "GetThreadSnapshot");
    const Object *object = handle_get(target);
    if (is_virtual) {
        stack_view_virtual(&view, object);
        handle_set(carrier, object_load_ref(self, object, KNOWN_OFFSET(VirtualThread, carrierThread)));
    } else if (thread_of_object(object) != NULL) {
        stack_view_platform(&view, thread_of_object(object));
    } else {
        view = (StackView){.thread = {.object = ref_encode(object), .status = STATUS_TERMINATED}};
    }
    ThreadSnapshot snapshot = take_and_release(self, &view);
    world_resume(self);
    return snapshot;
}

/* Those that the thread holds, each with its frame's index among the frames that are shown. May GC. */
static Object *locks_of(Thread *self, const ThreadSnapshot *snapshot)
{
    int32_t count = 0, shown = 0, frame = 0;
    for (size_t i = 0; i < snapshot->monitors.count; i++)
        count += !snapshot->monitors.items[i].released;
    Handle locks = roots_push(self, known_array_new(self, KNOWN_ThreadLock, count));
    for (size_t i = 0, filled = 0; i < snapshot->monitors.count && !error_pending(self); i++) {
        const EnteredMonitor *monitor = &snapshot->monitors.items[i];
        for (; frame < monitor->depth; frame++)
            shown += stack_trace_shows(snapshot->frames.items[frame].method);
        Object *lock = monitor->released ? NULL : known_instance_new(self, KNOWN_ThreadLock);
        if (lock == NULL)
            continue;
        object_store_int(self, lock, KNOWN_OFFSET(ThreadLock, depth), monitor->depth < 0 ? -1 : shown);
        object_store_ref(self, lock, KNOWN_OFFSET(ThreadLock, obj), handle_get(monitor->object));
        array_store_ref(self, handle_get(locks), (int32_t)filled++, lock);
    }
    return handle_get(locks);
}

static int32_t blocker_type(ThreadStatus status)
{
    if (status_is_parked(status))
        return PARK_BLOCKER;
    return status == STATUS_BLOCKED ? WAITING_TO_LOCK : WAITING_ON;
}

/* May GC. */
static Object *describe(Thread *self, ThreadSnapshot *snapshot, Handle carrier)
{
    Handle result = roots_push(self, known_instance_new(self, KNOWN_ThreadSnapshot));
    if (error_pending(self) || !fill_field(self, result, SNAPSHOT(locks), locks_of(self, snapshot)) ||
        !fill_field(self, result, SNAPSHOT(stackTrace), stack_trace_of_shown(self, &snapshot->frames)))
        return NULL;
    Object *object = handle_get(result);
    const Object *name = object_load_ref(self, handle_get(snapshot->object), KNOWN_OFFSET(Thread, name));
    object_store_ref(self, object, SNAPSHOT(name), name);
    object_store_int(self, object, SNAPSHOT(threadStatus), (int32_t)snapshot->status);
    object_store_ref(self, object, SNAPSHOT(carrierThread), handle_get(carrier));
    object_store_int(self, object, SNAPSHOT(blockerTypeOrdinal), blocker_type(snapshot->status));
    object_store_ref(self, object, SNAPSHOT(blockerObject), handle_get(snapshot->blocker));
    return object;
}

/* Returns null if the thread has ended. */
JNIEXPORT jobject JVM_CreateThreadSnapshot(JNIEnv *env, jobject thread)
{
    ENTER_VM(env);
    Handle carrier = roots_push(self, NULL);
    ThreadSnapshot snapshot = take(self, handle_of_jobject(thread), carrier);
    Object *result = snapshot.status == STATUS_TERMINATED ? NULL : describe(self, &snapshot, carrier);
    snapshot_release(&snapshot);
    return jni_local(self, result);
}
