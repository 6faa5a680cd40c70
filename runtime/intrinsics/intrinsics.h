/* runtime/intrinsics/intrinsics.h: the library methods that the interpreter does itself, because JNI or
 * bytecode would be many times slower. Each list ends with a zeroed binding. */
#pragma once

#include "runtime/bindings.h"

extern HIDDEN const Binding core_intrinsics[], math_intrinsics[], text_intrinsics[];

#define DECLINED ((ShortcutResult){.done = false})

ALWAYS_INLINE ShortcutResult int_result(int32_t value)
{
    return (ShortcutResult){slot_of_int(value), true};
}

ALWAYS_INLINE int32_t int_argument(const Slot *arguments, unsigned index)
{
    return ARGUMENT(arguments, index).i;
}
