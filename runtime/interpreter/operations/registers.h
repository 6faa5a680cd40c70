/* runtime/interpreter/operations/registers.h: the interpreter's state, and how operations reach operands.
 * Everything is inlined into one function, so the compiler keeps these fields in machine registers. */
#pragma once

#include "runtime/interpreter/interpreter.h"

typedef struct Registers {
    const Instruction *pc;
    Slot *fp;
    Thread *self;
    char *heap;    /* heap_base */
    uint64_t word; /* The accumulators. */
    double real;
} Registers;

typedef enum Outcome {
    NEXT,
    JUMPED,
    SLOW, /* Nothing has changed, or an exception is pending. */
    POLL, /* It jumped, and a safepoint is wanted. */
} Outcome;

#define DEFINE_OPERATION(name) ALWAYS_INLINE Outcome op_##name(Registers *r, Source source)

/* Stops the compiler from recomputing a value wherever it is used. */
#define KEEP_IN_REGISTER(value) __asm__("" : "+r"(value))

/* An int is the low half of a slot or of the accumulator. Slots are always written whole, because a wide
 * load that follows a narrow store stalls the processor. */
ALWAYS_INLINE int32_t int_b(const Registers *r, Source source)
{
    return source == FROM_B ? (int32_t)r->word : r->fp[r->pc->b].i;
}

ALWAYS_INLINE int32_t int_x(const Registers *r, Source source)
{
    return source == FROM_X ? (int32_t)r->word : r->fp[r->pc->x].i;
}

ALWAYS_INLINE int64_t long_b(const Registers *r, Source source)
{
    return source == FROM_B ? (int64_t)r->word : r->fp[r->pc->b].j;
}

ALWAYS_INLINE int64_t long_x(const Registers *r, Source source)
{
    return source == FROM_X ? (int64_t)r->word : r->fp[r->pc->x].j;
}

ALWAYS_INLINE float float_b(const Registers *r, Source source)
{
    return slot_of_int(int_b(r, source)).f;
}

ALWAYS_INLINE float float_x(const Registers *r, Source source)
{
    return slot_of_int(int_x(r, source)).f;
}

ALWAYS_INLINE double double_b(const Registers *r, Source source)
{
    return source == FROM_B ? r->real : r->fp[r->pc->b].d;
}

ALWAYS_INLINE double double_x(const Registers *r, Source source)
{
    return source == FROM_X ? r->real : r->fp[r->pc->x].d;
}

ALWAYS_INLINE Ref ref_b(const Registers *r, Source source)
{
    return (Ref)int_b(r, source);
}

ALWAYS_INLINE Ref ref_a(const Registers *r)
{
    return r->fp[r->pc->a].ref;
}

ALWAYS_INLINE Object *object_at(const Registers *r, Ref ref)
{
    return (Object *)(r->heap + (size_t)ref * OBJECT_ALIGNMENT);
}

ALWAYS_INLINE Outcome set_long(Registers *r, int64_t value)
{
    r->fp[r->pc->a].j = value;
    r->word = (uint64_t)value;
    return NEXT;
}

ALWAYS_INLINE Outcome set_int(Registers *r, int32_t value)
{
    return set_long(r, (uint32_t)value);
}

ALWAYS_INLINE Outcome set_ref(Registers *r, Ref value)
{
    return set_long(r, value);
}

ALWAYS_INLINE Outcome set_float(Registers *r, float value)
{
    return set_int(r, slot_of_float(value).i);
}

ALWAYS_INLINE Outcome set_double(Registers *r, double value)
{
    r->fp[r->pc->a].d = value;
    r->real = value;
    return NEXT;
}

/* Every operation that calls C ends with this, so that the compiler need not save the old values. */
ALWAYS_INLINE void set_accumulators(Registers *r, Slot value)
{
    r->word = value.bits;
    r->real = value.d;
}

/* For a value that may be a double. */
ALWAYS_INLINE Outcome set_any(Registers *r, Slot value)
{
    r->fp[r->pc->a] = value;
    set_accumulators(r, value);
    return NEXT;
}

ALWAYS_INLINE Outcome forget_accumulators(Registers *r)
{
    set_accumulators(r, NO_VALUE);
    return NEXT;
}

/* Before anything that may walk the stack. */
ALWAYS_INLINE void publish_position(const Registers *r)
{
    r->self->frame = (Frame *)r->fp;
    r->self->pc = r->pc;
}

ALWAYS_INLINE Outcome branch_if(Registers *r, bool taken)
{
    if (likely(!taken))
        return NEXT;
    r->pc = instruction_address(r->pc);
    return JUMPED;
}
