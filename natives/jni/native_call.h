/* natives/jni/native_call.h: calling native methods, and ending any call of native code. */
#pragma once

#include "runtime/native_call.h"

/* NativeHooks.call_jni and NativeHooks.describe_call */
Slot jni_call_native(Thread *self, Method *method, Slot *arguments);
const NativeCall *native_call_describe(Thread *self, const Method *method, const Object *entry_point);

/* NativeCall.finish */
Slot native_call_finish(Thread *self, Slot result);
Slot native_call_finish_with_reference(Thread *self, Slot result);
