/* runtime/native_methods.h: methods whose body is C. natives/ supplies them through boot/. */
#pragma once

#include "core/class.h"
#include "threads/handles.h"

/* A body inside the VM. It runs in the Java state with the method's frame on the stack, so it may collect and
 * throw. The references among its arguments (see ARGUMENT) are roots. It releases the handles it makes. */
typedef Slot VmFunction(Thread *self, Slot *arguments);

/* A body that calls one Java method without recursing in C, as Method.invoke does. */
typedef struct Trampoline {
    /* Returns the method to call, or NULL with an exception pending. Its arguments go to `outgoing`, which is
     * not a root: write them after the last possible collection. `*kept` is a root until `finish` ends.
     * It may also return NULL having moved the thread's `frame` and `pc` to where execution goes on. */
    Method *(*prepare)(Thread *self, Slot *arguments, Slot *outgoing, Slot *kept);

    /* Gets the callee's result, which is not a root, or finds its exception pending. */
    Slot (*finish)(Thread *self, Slot *arguments, Slot *kept, Slot result);
} Trampoline;

/* Binds one method of a boot class. A method that has bytecode may be bound too, which replaces that. */
typedef struct VmMethod {
    const char *holder, *name, *descriptor;
    VmFunction *function;
    const Trampoline *trampoline; /* In place of `function`. */
} VmMethod;

typedef struct NativeHooks {
    /* Lists of VmMethod, each ending with a zeroed one; the list of lists ends with NULL. */
    const VmMethod *const *vm_methods;

    /* Binds any other native method if need be, and calls it through JNI. The caller holds its monitor. */
    Slot (*call_jni)(Thread *self, Method *method, Slot *arguments);

    /* Says how compiled code can make that call by itself, or returns NULL. A downcall comes with its
     * NativeEntryPoint. No GC. */
    const struct NativeCall *(*describe_call)(Thread *self, const Method *method, const Object *entry_point);
} NativeHooks;

/* Call it before the first method runs. */
void native_methods_install(const NativeHooks *hooks);

ALWAYS_INLINE Object *object_argument(Slot *arguments, unsigned index)
{
    return slot_object(ARGUMENT(arguments, index));
}

ALWAYS_INLINE Handle handle_argument(Slot *arguments, unsigned index)
{
    return handle_of_slot(&ARGUMENT(arguments, index));
}
