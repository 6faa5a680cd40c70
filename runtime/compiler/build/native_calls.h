/* runtime/compiler/build/native_calls.h: calling native methods and foreign functions with no C code between.
 */
#pragma once

#include "runtime/compiler/build/builder.h"

/* For a target that NativeHooks.call_jni would call. Returns the call, which is yet to be given its state and
 * added, or NULL if it must go through that hook. */
IrNode *direct_native_call(Builder *b, const Call *call);
