/* natives/vm/object.c: the natives of java.lang.Object and java.lang.System: hashes, copies and the
 * clocks. */
#include "gc/heap.h"
#include "natives/jni_entry.h"
#include "natives/natives.h"
#include "runtime/arrays.h"
#include "runtime/backtrace.h"
#include "runtime/calls.h"
#include "threads/blocking.h"

static int32_t identity_hash(Thread *self, Object *object)
{
    return object == NULL ? 0 : thread_identity_hash(self, object);
}

JNIEXPORT jint JVM_IHashCode(JNIEnv *env, jobject object)
{
    ENTER_VM(env);
    return identity_hash(self, jobject_get(object));
}

static Slot hash_code(Thread *self, Slot *arguments)
{
    return slot_of_int(identity_hash(self, object_argument(arguments, 0)));
}

/* No constructor runs for a copy, so nothing else would register it. May GC. */
static Object *register_finalizer(Thread *self, Object *object)
{
    ROOT_SCOPE(self);
    Argument copy = {.l = roots_push(self, object)};
    call_static_named(self, "java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V", &copy);
    return error_pending(self) ? NULL : handle_get(copy.l);
}

/* Returns NULL with an exception pending. May GC. */
static Object *clone_checked(Thread *self, Handle original)
{
    const Class *klass = object_class(handle_get(original));
    if (!class_is_array(klass) &&
        ((klass->traits & CLASS_CLONEABLE) == 0 || klass->shape == SHAPE_REFERENCE)) {
        Text name = {0};
        class_print_name(&name, klass);
        throw_new(self, ERROR_CloneNotSupportedException, "%s", text_chars(&name));
        text_release(&name);
        return NULL;
    }
    Object *copy = object_clone(self, original);
    return copy != NULL && (klass->traits & CLASS_HAS_FINALIZER) != 0 ? register_finalizer(self, copy) : copy;
}

JNIEXPORT jobject JVM_Clone(JNIEnv *env, jobject original)
{
    ENTER_VM(env);
    return jni_local(self, clone_checked(self, handle_of_jobject(original)));
}

static Slot clone_receiver(Thread *self, Slot *arguments)
{
    return slot_of_object(clone_checked(self, handle_argument(arguments, 0)));
}

JNIEXPORT void JVM_ArrayCopy(JNIEnv *env, jclass system, jobject from, jint from_index, jobject to,
                             jint to_index, jint count)
{
    ENTER_VM(env);
    array_copy(self, jobject_get(from), from_index, jobject_get(to), to_index, count);
}

JNIEXPORT void JVM_FillInStackTrace(JNIEnv *env, jobject throwable)
{
    ENTER_VM(env);
    throwable_fill_backtrace(self, handle_of_jobject(throwable));
}

JNIEXPORT jlong JVM_NanoTime(JNIEnv *env, jclass system)
{
    return clock_monotonic_nanos();
}

static Slot nano_time(Thread *self, Slot *arguments)
{
    return slot_of_long(clock_monotonic_nanos());
}

JNIEXPORT jlong JVM_CurrentTimeMillis(JNIEnv *env, jclass system)
{
    return clock_wall_nanos() / NANOS_PER_MILLI;
}

static Slot current_time_millis(Thread *self, Slot *arguments)
{
    return slot_of_long(JVM_CurrentTimeMillis(env_of_thread(self), NULL));
}

/* The nanoseconds since `offset` seconds after the epoch, or -1 if that is 2^32 seconds or more from now. */
JNIEXPORT jlong JVM_GetNanoTimeAdjustment(JNIEnv *env, jclass ignored, jlong offset)
{
    const int64_t limit = INT64_C(1) << 32;
    int64_t now = clock_wall_nanos();
    int64_t seconds = now / NANOS_PER_SECOND;
    if (offset <= seconds - limit || offset >= seconds + limit)
        return -1;
    return (seconds - offset) * NANOS_PER_SECOND + now % NANOS_PER_SECOND;
}

const VmMethod object_methods[] = {
    {"java/lang/Object", "hashCode", "()I", hash_code, NULL},
    {"java/lang/Object", "clone", "()Ljava/lang/Object;", clone_receiver, NULL},
    {"java/lang/System", "identityHashCode", "(Ljava/lang/Object;)I", hash_code, NULL},
    {"java/lang/System", "nanoTime", "()J", nano_time, NULL},
    {"java/lang/System", "currentTimeMillis", "()J", current_time_millis, NULL},
    {0},
};
