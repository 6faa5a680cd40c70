/* natives/vm/memory.c: the natives of Runtime, Reference and String that concern the heap.
 *
 * Collections stop the world, so a referent is read and cleared like any other field. */
#include "core/options.h"
#include "core/vm.h"
#include "gc/access.h"
#include "gc/heap.h"
#include "gc/statistics.h"
#include "natives/jni_entry.h"
#include "natives/natives.h"
#include "runtime/intern.h"
#include "threads/os.h"

JNIEXPORT void JVM_GC(void)
{
    ENTER_VM(env_of_thread(thread_of_this_os_thread()));
    if (!options.DisableExplicitGC)
        heap_collect(self, "System.gc()", false);
}

JNIEXPORT jlong JVM_TotalMemory(void)
{
    ENTER_VM(env_of_thread(thread_of_this_os_thread()));
    return (jlong)heap_committed();
}

JNIEXPORT jlong JVM_FreeMemory(void)
{
    ENTER_VM(env_of_thread(thread_of_this_os_thread()));
    size_t used = heap_used(), committed = heap_committed();
    return (jlong)(MAX_OF(committed, used) - used);
}

JNIEXPORT jlong JVM_MaxMemory(void)
{
    return (jlong)heap_reported_maximum();
}

/* The milliseconds since the last full collection. */
JNIEXPORT jlong JVM_MaxObjectInspectionAge(void)
{
    ENTER_VM(env_of_thread(thread_of_this_os_thread()));
    return (heap_age_nanos() - heap_collector_statistics(COLLECTOR_FULL).end_nanos) / NANOS_PER_MILLI;
}

JNIEXPORT jstring JVM_InternString(JNIEnv *env, jstring string)
{
    ENTER_VM(env);
    return string == NULL ? NULL : jni_local(self, intern_string(self, handle_of_jobject(string)));
}

JNIEXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv *env)
{
    ENTER_VM(env);
    return jni_local(self, heap_take_pending_references(self));
}

JNIEXPORT jboolean JVM_HasReferencePendingList(JNIEnv *env)
{
    ENTER_VM(env);
    return heap_has_pending_references(self);
}

JNIEXPORT void JVM_WaitForReferencePendingList(JNIEnv *env)
{
    ENTER_VM(env);
    heap_await_pending_references(self);
}

/* HotSpot counts finalizers for its flight recorder. */
JNIEXPORT void JVM_ReportFinalizationComplete(JNIEnv *env, jobject finalizee)
{
}

static Object *referent_of(Thread *self, const Object *reference)
{
    return object_load_ref(self, reference, KNOWN_OFFSET(Reference, referent));
}

static bool refers_to(Thread *self, const Object *reference, const Object *object)
{
    return referent_of(self, reference) == object;
}

static void clear(Thread *self, Object *reference)
{
    object_store_ref(self, reference, KNOWN_OFFSET(Reference, referent), NULL);
}

/* Reference.get is native in the later updates of JDK 21 and 25. */
JNIEXPORT jobject JVM_ReferenceGet(JNIEnv *env, jobject reference)
{
    ENTER_VM(env);
    return jni_local(self, referent_of(self, jobject_get(reference)));
}

JNIEXPORT jboolean JVM_ReferenceRefersTo(JNIEnv *env, jobject reference, jobject object)
{
    ENTER_VM(env);
    return refers_to(self, jobject_get(reference), jobject_get(object));
}

JNIEXPORT jboolean JVM_PhantomReferenceRefersTo(JNIEnv *env, jobject reference, jobject object)
{
    return JVM_ReferenceRefersTo(env, reference, object);
}

JNIEXPORT void JVM_ReferenceClear(JNIEnv *env, jobject reference)
{
    ENTER_VM(env);
    clear(self, jobject_get(reference));
}

static Slot reference_get(Thread *self, Slot *arguments)
{
    return slot_of_object(referent_of(self, object_argument(arguments, 0)));
}

static Slot reference_refers_to(Thread *self, Slot *arguments)
{
    return slot_of_int(refers_to(self, object_argument(arguments, 0), object_argument(arguments, 1)));
}

static Slot reference_clear(Thread *self, Slot *arguments)
{
    clear(self, object_argument(arguments, 0));
    return NO_VALUE;
}

static Slot string_intern(Thread *self, Slot *arguments)
{
    return slot_of_object(intern_string(self, handle_argument(arguments, 0)));
}

const VmMethod memory_methods[] = {
    {"java/lang/ref/Reference", "get0", "()Ljava/lang/Object;", reference_get, NULL},
    {"java/lang/ref/Reference", "refersTo0", "(Ljava/lang/Object;)Z", reference_refers_to, NULL},
    {"java/lang/ref/PhantomReference", "refersTo0", "(Ljava/lang/Object;)Z", reference_refers_to, NULL},
    {"java/lang/ref/Reference", "clear0", "()V", reference_clear, NULL},
    {"java/lang/ref/PhantomReference", "clear0", "()V", reference_clear, NULL},
    {"java/lang/String", "intern", "()Ljava/lang/String;", string_intern, NULL},
    {0},
};
