/* natives/unsafe/unsafe.h: what the methods of jdk.internal.misc.Unsafe share. */
#pragma once

#include "runtime/native_methods.h"

/* clang-format off */
#define UNSAFE_METHOD(name, descriptor, body) {"jdk/internal/misc/Unsafe", name, descriptor, body, NULL}
/* clang-format on */
#define OBJECT "Ljava/lang/Object;"
