/* core/frame.h: the layout of a Java stack (JVMS 2.5.2, 2.6). It grows downward.
 *
 *     local 0            <- the caller's operand stack: arguments are not copied
 *     ...
 *     last local
 *     Frame              <- the frame pointer
 *     operand 0
 *     ...
 *     operand n          <- the callee's local 0
 *
 * A long or double takes two slots, and its value is in the first. No frame holds an address of the stack. */
#pragma once

#include "core/object.h"

/* Booleans, bytes, chars and shorts are widened into `i`. Beside a 32-bit value, the other half is
 * ignored. */
typedef union Slot {
    uint64_t bits;
    int32_t i;
    int64_t j;
    float f;
    double d;
    Ref ref;
} Slot;

typedef struct Instruction Instruction;

typedef struct Frame {
    const Instruction *caller_pc; /* The call that made this frame. */
    int32_t caller_distance;      /* Bytes up to the caller's Frame. */
    uint32_t code;                /* This frame's Code, as an offset from `vm`. */
} Frame;

ALWAYS_INLINE Slot slot_of_int(int32_t value)
{
    return (Slot){.bits = (uint32_t)value};
}

ALWAYS_INLINE Slot slot_of_long(int64_t value)
{
    return (Slot){.j = value};
}

ALWAYS_INLINE Slot slot_of_float(float value)
{
    Slot slot = {0};
    slot.f = value;
    return slot;
}

ALWAYS_INLINE Slot slot_of_double(double value)
{
    return (Slot){.d = value};
}

ALWAYS_INLINE Slot slot_of_object(const Object *object)
{
    return (Slot){.bits = ref_encode(object)};
}

ALWAYS_INLINE Object *slot_object(Slot slot)
{
    return ref_decode(slot.ref);
}

/* What a function returns for void, and with an exception pending. */
#define NO_VALUE ((Slot){0})

/* Argument slot `index` of a call whose first argument is at `arguments`. */
#define ARGUMENT(arguments, index) ((arguments)[-(ptrdiff_t)(index)])
