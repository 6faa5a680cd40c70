/* natives/jni_entry.h: crossing from native code into the VM, for JNI and JVM_* functions. */
#pragma once

#include "runtime/exceptions.h"
#include "threads/handles.h"
#include "threads/safepoint.h"

#include <jni.h>

ALWAYS_INLINE Thread *thread_of_env(JNIEnv *env)
{
    return (Thread *)((char *)env - offsetof(Thread, jni));
}

ALWAYS_INLINE JNIEnv *env_of_thread(Thread *self)
{
    return (JNIEnv *)&self->jni;
}

/* Note [Critical sections]. Between GetPrimitiveArrayCritical and its release a thread stays in the Java
 * state, so no collection can start and the array needs neither a copy nor a pin. JNI forbids blocking
 * there. */
ALWAYS_INLINE void native_state_leave(Thread *self)
{
    if (likely(self->is_in_native_code))
        native_code_leave(self);
}

ALWAYS_INLINE void native_state_enter(Thread *self)
{
    if (likely(self->jni.critical_depth == 0))
        native_code_enter(self);
}

typedef struct VmEntry {
    Thread *self;
    RootMark mark;
    Handle set_aside; /* The exception that was pending on entry, if any. */
} VmEntry;

ALWAYS_INLINE VmEntry vm_entry_begin(Thread *self, bool set_aside)
{
    native_state_leave(self);
    VmEntry entry = {self, roots_mark(self), NULL_HANDLE};
    if (set_aside && error_pending(self))
        entry.set_aside = roots_push(self, exception_take(self));
    return entry;
}

ALWAYS_INLINE void vm_entry_end(VmEntry *entry)
{
    if (unlikely(entry->set_aside.cell != NULL) && !error_pending(entry->self))
        throw_object(entry->self, handle_get(entry->set_aside));
    roots_release(entry->self, entry->mark);
    native_state_enter(entry->self);
}

#define VM_ENTRY(env, set_aside)       \
    Thread *self = thread_of_env(env); \
    __attribute__((cleanup(vm_entry_end), unused)) VmEntry vm_entry = vm_entry_begin(self, set_aside)

/* Declares `self`, which is in the Java state until the function returns. Its handles are released then.
 * Libraries call in with an exception pending although JNI forbids it: that one is pending again on return,
 * unless a newer one is. */
#define ENTER_VM(env) VM_ENTRY(env, true)

/* The same for the functions that JNI allows while an exception is pending. They see it. */
#define ENTER_VM_WITH_EXCEPTION(env) VM_ENTRY(env, false)

/* Works for local, global and weak references. */
ALWAYS_INLINE Handle handle_of_jobject(jobject reference)
{
    return (Handle){(Ref *)reference};
}

ALWAYS_INLINE Object *jobject_get(jobject reference)
{
    return handle_get(handle_of_jobject(reference));
}

ALWAYS_INLINE Class *class_of_jclass(jclass reference)
{
    return mirror_class(jobject_get(reference));
}

/* A local reference of the running native method; NULL for NULL. No GC. */
jobject jni_local(Thread *self, Object *object);

/* Gives a new thread its JNIEnv, and takes it away. */
void jni_thread_begin(Thread *self);
void jni_thread_end(Thread *self);

/* For the collector's hooks. */
void jni_visit_locals(Thread *thread, RefVisitor *visit, void *context);
void jni_visit_globals(RefVisitor *visit, void *context);
void jni_sweep_weak_globals(WeakResolver *resolve, void *context);
