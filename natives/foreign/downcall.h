/* natives/foreign/downcall.h: calling C through java.lang.foreign. See docs/foreign.md. */
#pragma once

#include "core/frame.h"

/* The body of MethodHandle.linkToNative, whose last argument is a NativeEntryPoint. May GC. */
Slot foreign_downcall(Thread *self, const Method *method, Slot *arguments);
