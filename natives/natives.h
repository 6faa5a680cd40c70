/* natives/natives.h: what start-up needs from natives/, and the lists of methods that the VM implements. */
#pragma once

#include "runtime/native_methods.h"

#include <jni.h>

extern HIDDEN const VmMethod object_methods[], unsafe_methods[], unsafe_access_methods[], perf_methods[],
    thread_methods[], virtual_thread_methods[], memory_methods[], class_methods[], reflect_methods[],
    accessor_methods[], invoke_methods[], stack_methods[], stack_walker_methods[], jimage_methods[],
    downcall_methods[], upcall_methods[], scope_methods[];

/* The body of a class's registerNatives, when these lists hold its methods. */
VmFunction natives_are_bound;

/* The body of a method that serves only what Heddle lacks, such as agents and Flight Recorder. */
static inline Slot nothing_to_do(Thread *self, Slot *arguments)
{
    return NO_VALUE;
}

/* For native_methods_install. */
extern HIDDEN const NativeHooks native_hooks;

/* Opens libjava in `options.java_home`, and keeps the JavaVM that GetJavaVM returns. Call it before the first
 * method runs. Returns false with the reason in `problem`. */
bool natives_start(JavaVM *java_vm, Text *problem);

/* For LoaderHooks.class_unloading: forgets the C functions bound to the class's methods. */
void natives_class_unloading(Class *klass);

/* Whether the VM implements this version of JNI. */
bool jni_version_is_supported(jint version);

/* Prints every thread's stack and locks, as SIGQUIT asks; or starts the attach listener, if a tool sent the
 * signal for that. May GC. */
void diagnostics_handle_quit(Thread *self);

/* Acts on -XX:+PrintNMTStatistics. May GC. */
void diagnostics_report_at_exit(Thread *self);

/* For `out_of_memory_hook`: acts on -XX:+HeapDumpOnOutOfMemoryError and its like. May GC. */
void diagnostics_out_of_memory(Thread *self, const char *message);
