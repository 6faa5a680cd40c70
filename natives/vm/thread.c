/* natives/vm/thread.c: the natives of java.lang.Thread, Object's wait and notify, and Unsafe's parking. */
#include "core/jdk/thread_fields.h"
#include "gc/access.h"
#include "natives/jni_entry.h"
#include "natives/natives.h"
#include "runtime/continuations/continuation.h"
#include "runtime/continuations/monitors.h"
#include "runtime/java_thread.h"
#include "threads/blocking.h"
#include "threads/error.h"
#include "threads/monitor.h"

#include <stdlib.h>

static bool check_timeout(Thread *self, int64_t millis)
{
    if (millis < 0)
        throw_new(self, ERROR_IllegalArgumentException, "timeout value is negative");
    return millis >= 0;
}

static void wait_millis(Thread *self, Handle object, int64_t millis)
{
    if (check_timeout(self, millis))
        monitor_wait(self, object, millis == 0 ? WAIT_FOREVER : clock_nanos_of_millis(millis));
}

static bool holds_lock(Thread *self, const Object *object)
{
    return check_not_null(self, object) && monitor_is_held(self, object);
}

/* ---- Called through libjava */

JNIEXPORT jobject JVM_CurrentThread(JNIEnv *env, jclass thread_class)
{
    ENTER_VM(env);
    return jni_local(self, ref_decode(thread_current(self)));
}

JNIEXPORT void JVM_StartThread(JNIEnv *env, jobject thread)
{
    ENTER_VM(env);
    java_thread_start(self, handle_of_jobject(thread));
}

JNIEXPORT jboolean JVM_IsThreadAlive(JNIEnv *env, jobject thread)
{
    ENTER_VM(env);
    return thread_of_object(jobject_get(thread)) != NULL;
}

JNIEXPORT void JVM_SleepNanos(JNIEnv *env, jclass thread_class, jlong nanos)
{
    ENTER_VM(env);
    if (check_timeout(self, nanos))
        thread_sleep(self, MIN_OF(nanos, WAIT_FOREVER - 1));
}

JNIEXPORT void JVM_Sleep(JNIEnv *env, jclass thread_class, jlong time)
{
    JVM_SleepNanos(env, thread_class, JDK_SLEEPS_IN_NANOS || time < 0 ? time : clock_nanos_of_millis(time));
}

/* See next_thread_id. */
JNIEXPORT jlong JVM_GetNextThreadIdOffset(JNIEnv *env, jclass thread_class)
{
    return JDK_FIRST_THREAD_ID;
}

/* Its callers want an object kept in their frame, which an argument always is. */
JNIEXPORT void JVM_EnsureMaterializedForStackWalk_func(JNIEnv *env, jclass thread_class, jobject value)
{
}

JNIEXPORT void JVM_Yield(JNIEnv *env, jclass thread_class)
{
    ENTER_VM(env);
    thread_yield(self);
}

JNIEXPORT void JVM_Interrupt(JNIEnv *env, jobject thread)
{
    ENTER_VM(env);
    thread_wake_interrupted(self, jobject_get(thread));
}

JNIEXPORT jboolean JVM_HoldsLock(JNIEnv *env, jclass thread_class, jobject object)
{
    ENTER_VM(env);
    return holds_lock(self, jobject_get(object));
}

/* Linux gives priorities no effect without privileges, so as on HotSpot only the field changes. */
JNIEXPORT void JVM_SetThreadPriority(JNIEnv *env, jobject thread, jint priority)
{
    ENTER_VM(env);
    object_store_int(self, thread_fields(jobject_get(thread)), THREAD_FIELD(priority), priority);
}

/* A thread that attached belongs to the program that embeds the VM, and keeps the name it has there. */
JNIEXPORT void JVM_SetNativeThreadName(JNIEnv *env, jobject thread, jstring name)
{
    ENTER_VM(env);
    if (thread_of_object(jobject_get(thread)) == self && self->task != NULL)
        java_thread_name_os_thread(self);
}

JNIEXPORT jobjectArray JVM_GetAllThreads(JNIEnv *env, jclass thread_class)
{
    ENTER_VM(env);
    return jni_local(self, java_threads_all(self));
}

JNIEXPORT void JVM_SuspendThread(JNIEnv *env, jobject thread)
{
    ENTER_VM(env);
    thread_suspend(self, handle_of_jobject(thread));
}

JNIEXPORT void JVM_ResumeThread(JNIEnv *env, jobject thread)
{
    ENTER_VM(env);
    thread_resume(self, handle_of_jobject(thread));
}

JNIEXPORT void JVM_StopThread(JNIEnv *env, jobject thread, jobject throwable)
{
    ENTER_VM(env);
    if (!check_not_null(self, jobject_get(throwable)))
        return;
    if (thread_of_object(jobject_get(thread)) == NULL)
        object_store_boolean(self, jobject_get(thread), KNOWN_OFFSET(Thread, stillborn), true);
    else
        thread_stop(self, handle_of_jobject(thread), handle_of_jobject(throwable));
}

JNIEXPORT void JVM_MonitorWait(JNIEnv *env, jobject object, jlong millis)
{
    ENTER_VM(env);
    wait_millis(self, handle_of_jobject(object), millis);
}

JNIEXPORT void JVM_MonitorNotify(JNIEnv *env, jobject object)
{
    ENTER_VM(env);
    monitor_notify(self, jobject_get(object), false);
}

JNIEXPORT void JVM_MonitorNotifyAll(JNIEnv *env, jobject object)
{
    ENTER_VM(env);
    monitor_notify(self, jobject_get(object), true);
}

/* The locks that libzip asks for. These run in the safe state. */
JNIEXPORT void *JVM_RawMonitorCreate(void)
{
    return calloc(1, sizeof(OsMutex));
}

JNIEXPORT void JVM_RawMonitorDestroy(void *monitor)
{
    free(monitor);
}

JNIEXPORT jint JVM_RawMonitorEnter(void *monitor)
{
    os_mutex_lock(monitor);
    return 0;
}

JNIEXPORT void JVM_RawMonitorExit(void *monitor)
{
    os_mutex_unlock(monitor);
}

/* ---- Called directly */

static Slot object_wait(Thread *self, Slot *arguments)
{
    wait_millis(self, handle_argument(arguments, 0), ARGUMENT(arguments, 1).j);
    return NO_VALUE;
}

static Method *prepare_to_wait(Thread *self, Slot *arguments, Slot *outgoing, Slot *kept)
{
    if (check_timeout(self, ARGUMENT(arguments, 1).j))
        monitor_wait_or_unmount(self, handle_argument(arguments, 0), ARGUMENT(arguments, 1).j, outgoing);
    return trampoline_completed(self);
}

/* It calls nothing, but may come back in another frame. */
static const Trampoline wait_or_unmount = {prepare_to_wait, trampoline_pass_result};

static Slot object_notify(Thread *self, Slot *arguments)
{
    monitor_notify(self, object_argument(arguments, 0), false);
    return NO_VALUE;
}

static Slot object_notify_all(Thread *self, Slot *arguments)
{
    monitor_notify(self, object_argument(arguments, 0), true);
    return NO_VALUE;
}

static Slot thread_holds_lock(Thread *self, Slot *arguments)
{
    return slot_of_int(holds_lock(self, object_argument(arguments, 0)));
}

/* `time` is milliseconds since the epoch if `absolute`; else it is nanoseconds from now, and 0 is forever. */
static int64_t nanos_to_park(bool absolute, int64_t time)
{
    if (absolute)
        return time <= 0 ? 0 : clock_nanos_of_millis(time) - clock_wall_nanos();
    return time == 0 ? WAIT_FOREVER : MIN_OF(time, WAIT_FOREVER - 1);
}

static Slot unsafe_park(Thread *self, Slot *arguments)
{
    thread_park(self, nanos_to_park(ARGUMENT(arguments, 1).i != 0, ARGUMENT(arguments, 2).j));
    return NO_VALUE;
}

static Slot unsafe_unpark(Thread *self, Slot *arguments)
{
    Object *target = object_argument(arguments, 1);
    if (target != NULL && class_is_subtype(object_class(target), LOADED_CLASS(Thread)))
        thread_unpark(self, target);
    return NO_VALUE;
}

/* The library would count at an address that the VM gives it. Heddle counts in the field that would hold that
 * address, so the count is in the heap, where a boot image saves it and the explorer rewinds it. */
static Slot next_thread_id(Thread *self, Slot *arguments)
{
    return access_fetch_add(self, class_mirror(LOADED_CLASS(ThreadIdentifiers)),
                            KNOWN_OFFSET(ThreadIdentifiers, NEXT_TID_OFFSET), TYPE_LONG, ACCESS_VOLATILE,
                            slot_of_long(1));
}

const VmMethod thread_methods[] = {
    {"java/lang/Thread$ThreadIdentifiers", "next", "()J", next_thread_id, NULL},
    {"java/lang/Object", JDK_HAS_VIRTUAL_THREADS ? "wait0" : "wait", "(J)V",
     JDK_UNMOUNTS_IN_MONITORS ? NULL : object_wait, JDK_UNMOUNTS_IN_MONITORS ? &wait_or_unmount : NULL},
    {"java/lang/Object", "notify", "()V", object_notify, NULL},
    {"java/lang/Object", "notifyAll", "()V", object_notify_all, NULL},
    {"java/lang/Thread", "holdsLock", "(Ljava/lang/Object;)Z", thread_holds_lock, NULL},
    {"jdk/internal/misc/Unsafe", "park", "(ZJ)V", unsafe_park, NULL},
    {"jdk/internal/misc/Unsafe", "unpark", "(Ljava/lang/Object;)V", unsafe_unpark, NULL},
    {0},
};
