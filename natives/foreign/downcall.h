/* natives/foreign/downcall.h: calling C through java.lang.foreign. See docs/foreign.md. */
#pragma once

#include "runtime/native_call.h"

/* The body of MethodHandle.linkToNative, whose last argument is a NativeEntryPoint. May GC. */
Slot foreign_downcall(Thread *self, const Method *method, Slot *arguments);

/* How that call is made. It lasts as long as the NativeEntryPoint. No GC. */
const NativeCall *foreign_describe(Thread *self, const Object *entry_point);
