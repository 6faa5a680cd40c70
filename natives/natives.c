/* natives/natives.c: hands the natives to the runtime. */
#include "natives/natives.h"

#include "natives/diagnostics/attach.h"
#include "natives/jni/binding.h"
#include "natives/jni/functions.h"
#include "natives/jni/native_call.h"

static const VmMethod *const vm_methods[] = {
    object_methods,       unsafe_methods, unsafe_access_methods,
    perf_methods,         thread_methods, virtual_thread_methods,
    memory_methods,       class_methods,  reflect_methods,
    accessor_methods,     invoke_methods, stack_methods,
    stack_walker_methods, jimage_methods, downcall_methods,
    upcall_methods,       scope_methods,  NULL,
};

Slot natives_are_bound(Thread *self, Slot *arguments)
{
    return NO_VALUE;
}

const NativeHooks native_hooks = {vm_methods, jni_call_native, native_call_describe};

bool natives_start(JavaVM *java_vm, Text *problem)
{
    attach_remove_socket();
    jni_functions_install(java_vm);
    return jni_open_libjava(problem);
}
