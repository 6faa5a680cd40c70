/* runtime/compiler/optimize/vectors/vectorizer.h: a loop that is being translated into vector steps. */
#pragma once

#include "runtime/compiler/ir/vector_loop.h"
#include "runtime/compiler/optimize/loops/loops.h"

#define MOST_BODY_NODES 96
#define MOST_INPUTS (2 + 2 * MOST_STREAMS + MOST_VECTOR_REGISTERS)

typedef struct Vectorizer {
    IrGraph *graph;
    const IrLoop *loop;
    Counter counter;
    VectorLoop vector;

    /* The loop's nodes in order, and whether the vectors need each one. */
    IrNode *body[MOST_BODY_NODES];
    bool is_needed[MOST_BODY_NODES];
    unsigned body_count;
    bool may_fault; /* It reads memory that may be outside the heap. */

    /* By step. */
    const IrNode *scalars[MOST_VECTOR_STEPS];
    int accumulators[MOST_VECTOR_STEPS]; /* The one that it carries forward, or NO_STEP. */
    bool is_scaled[MOST_VECTOR_STEPS];
    unsigned accumulator_count;

    IrNode *inputs[MOST_INPUTS]; /* Each stands for its value on the first turn. */
    unsigned input_count;
} Vectorizer;

/* Lanes count only in ints. A long that grows steadily is gathered like any other sum. */
static inline IrNode *counter_step(const Vectorizer *v, const IrNode *node)
{
    return node->type == TYPE_INT ? step_of(v->loop, node) : NULL;
}

/* streams.c */

bool find_stream(Vectorizer *v, const IrNode *access, VectorStep *step);

/* Whether the loop's raw loads, if any, allow running its turns together. Sets `may_fault`. */
bool admit_raw_loads(Vectorizer *v);

/* insert.c */

/* The phi whose next value a store puts in a field, or NULL. The vectors leave such a store to their end. */
const IrNode *stored_phi(const IrLoop *loop, const IrNode *store);
void insert_vector_loop(Vectorizer *v);
