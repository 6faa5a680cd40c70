/* natives/jni_entry.h: crossing from native code into the VM, for JNI and JVM_* functions. */
#pragma once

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

typedef struct VmEntry {
    Thread *self;
    RootMark mark;
} VmEntry;

ALWAYS_INLINE VmEntry vm_entry_begin(Thread *self)
{
    safe_state_leave(self);
    return (VmEntry){self, roots_mark(self)};
}

ALWAYS_INLINE void vm_entry_end(VmEntry *entry)
{
    roots_release(entry->self, entry->mark);
    safe_state_enter(entry->self);
}

/* Declares `self`, which is in the Java state until the function returns. Its handles are released then. */
#define ENTER_VM(env)                  \
    Thread *self = thread_of_env(env); \
    __attribute__((cleanup(vm_entry_end))) VmEntry vm_entry = vm_entry_begin(self)

/* Works for local, global and weak references. */
ALWAYS_INLINE Handle handle_of_jobject(jobject reference)
{
    return (Handle){(Ref *)reference};
}

ALWAYS_INLINE Object *jobject_get(jobject reference)
{
    return handle_get(handle_of_jobject(reference));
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
