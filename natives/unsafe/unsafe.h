/* natives/unsafe/unsafe.h: what the methods of jdk.internal.misc.Unsafe share. */
#pragma once

#include "runtime/native_methods.h"

/* clang-format off */
#define UNSAFE_METHOD(name, descriptor, body) {"jdk/internal/misc/Unsafe", name, descriptor, body, NULL}
/* clang-format on */
#define OBJECT "Ljava/lang/Object;"

/* Runs a body that touches memory outside the heap. That may be a mapped file that has since been truncated:
 * then the body is abandoned, with an InternalError pending. The body takes no lock and does not collect. */
Slot unsafe_guarded(Thread *self, Slot *arguments, VmFunction *body);
