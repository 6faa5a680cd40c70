/* runtime/compiler/ir/vector_loop.h: the body of a VECTOR_LOOP, which runs several turns of a loop at once.
 *
 * The node's first two inputs are what the loop's test compares on its first turn, the lower first. It runs
 * none or more of the turns that would pass, and leaves their number in the thread's first `arguments` slot.
 * The value of each accumulator after those turns goes into the slots that follow. */
#pragma once

#include "runtime/compiler/ir/ir.h"

#define VECTOR_BYTES 32
#define MOST_VECTOR_REGISTERS 13
#define MOST_VECTOR_STEPS 64
#define MOST_STREAMS 6
#define MOST_ACCUMULATORS 4

/* What a step does, apart from the operations of the SSA form. */
enum {
    LANES_INVARIANT = IR_OPERATION_COUNT, /* Every lane is the node's input `source`. */
    LANES_COUNTER,                        /* It starts from that, and each turn adds `bits`. */

    /* Each lane gathers a share by the operation `detail`, and `inputs[0]` is its next value. For an ADD,
     * each turn first multiplies the sum by `bits`. */
    LANES_ACCUMULATOR,
};

typedef struct VectorStep {
    uint8_t operation, type;
    uint8_t detail; /* As in the scalar node. For a MUL of longs, 1 if both would fit an int. */
    uint8_t input_count, inputs[4]; /* Earlier steps. A shift by a constant has that in `bits` instead. */
    uint8_t source;                 /* For an access, its stream; `bits` is then added to the index. */
    uint8_t reg;                    /* No input has the same. */
    int32_t bits;
} VectorStep;

/* Consecutive elements of one array. The first two are inputs of the node. */
typedef struct Stream {
    uint8_t array, first_index;
    uint8_t type;
    bool is_raw; /* Then they are an object and an offset, as for LOAD_RAW, and it is only read. */
} Stream;

typedef struct VectorLoop {
    uint8_t lanes;
    int8_t
        direction; /* 1 or -1: what each turn adds to every index. Lanes are in the order of the elements. */
    uint8_t narrow_bytes; /* If not 0, only this many of each int's bytes matter, and a lane has no more. */
    uint8_t step_log2;    /* Of how far each turn moves the counter. */
    bool includes_limit;
    uint8_t step_count, stream_count, register_count;
    VectorStep steps[MOST_VECTOR_STEPS];
    Stream streams[MOST_STREAMS];
} VectorLoop;

static inline bool step_accesses(const VectorStep *step)
{
    return step->operation == IR_LOAD_ELEMENT || step->operation == IR_STORE_ELEMENT;
}

/* Whether two steps might touch one element, in an order that matters. If the later one is ahead of the
 * earlier by at least one element but less than a vector, running turns together would change that order. */
static inline bool steps_conflict(const VectorStep *earlier, const VectorStep *later)
{
    return step_accesses(earlier) && step_accesses(later) &&
           type_size_log2(earlier->detail) == type_size_log2(later->detail) &&
           (earlier->operation == IR_STORE_ELEMENT || later->operation == IR_STORE_ELEMENT);
}

/* `base` to the power `exponent`, in an int. */
static inline int32_t wrapped_power(int32_t base, unsigned exponent)
{
    uint32_t power = 1;
    while (exponent-- > 0)
        power *= (uint32_t)base;
    return (int32_t)power;
}
