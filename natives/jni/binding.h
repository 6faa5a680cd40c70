/* natives/jni/binding.h: which C function each native method calls (JVMS 5.6).
 *
 * Bindings belong to the process: Metaspace has only their index, in Method.native_binding.
 * Lock: LOCK_NATIVE_BINDINGS to make or change one. A call takes no lock. */
#pragma once

#include "core/class.h"
#include "runtime/native_call.h"

#include <ffi.h>

typedef struct JniBinding {
    void *function; /* NULL after UnregisterNatives. */
    const Method *method;
    uint8_t parameter_count;
    NativeCall call;
    ffi_cif interface;
    ffi_type **ffi_types;      /* Of the JNIEnv, the receiver or class, and the parameters. */
    uint8_t parameter_types[]; /* JavaType */
} JniBinding;

#define BINDING_LIMIT (1 << 18)

extern HIDDEN JniBinding *jni_bindings[BINDING_LIMIT];

/* Returns NULL if the method has no binding in this process. */
ALWAYS_INLINE JniBinding *jni_binding_of(const Method *method)
{
    JniBinding *binding = load_acquire(&jni_bindings[load_acquire(&method->native_binding)]);
    return binding != NULL && binding->method == method ? binding : NULL;
}

/* Binds `method` to the function of its name, and returns that. Returns NULL with an exception pending. May
 * GC. */
void *jni_binding_link(Thread *self, Method *method);

/* Opens libjava, which has the natives of the boot classes. Returns false with the reason in `problem`. */
bool jni_open_libjava(Text *problem);
