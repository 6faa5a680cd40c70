/* runtime/compiler/optimize/escape/escape.h: objects that need not exist.
 *
 * analysis.c finds the allocations whose every use the compiler can answer itself, and replace.c turns their
 * fields into values. An object that is read out of another waits for the next round, after that one has
 * gone.
 */
#pragma once

#include "runtime/compiler/optimize/passes.h"

typedef struct Use {
    IrNode *user;
    uint32_t input;
    struct Use *next;
} Use;

typedef enum Fate {
    FATE_VIRTUAL,
    FATE_DELAYED, /* Virtual, but allocated on one rare path, just before `allocated_before`. */
    FATE_REAL
} Fate;

/* An allocation, a BOX, or a phi of such that are alike. */
typedef struct Candidate {
    IrNode *node;
    IrNode *model; /* The node, or for a phi one of the allocations that it stands for. */
    Fate fate;
    Use *uses;              /* Without those by states. */
    uint32_t last_position; /* Of any use. */
    uint32_t last_block;    /* The index of that use's block. */
    bool is_locked, feeds_phi;
    IrNode *allocated_before;

    /* For replace.c. A slot is a field or an element, and a NULL value is zero. */
    uint32_t slot_count;
    const Field **fields; /* NULL for an array. */
    IrNode ***values;     /* Its slots at the end of each block, from its own to `last_block`. */
    IrNode *virtual, *allocated;
    const IrNode *snapshot_for;
} Candidate;

/* The candidates that a state and its callers name, perhaps with repeats. */
typedef struct Named {
    Candidate *candidate;
    struct Named *next;
} Named;

typedef struct Escapes {
    IrGraph *graph;
    VECTOR(Candidate *) candidates; /* In the order of the blocks. */

    /* By node. */
    uint32_t node_count;
    Candidate **candidate_of;
    uint32_t *positions;
    Named **named;
} Escapes;

static inline Candidate *candidate_of(const Escapes *escapes, const IrNode *node)
{
    return node != NULL && node->id < escapes->node_count ? escapes->candidate_of[node->id] : NULL;
}

static inline bool is_box(const Candidate *candidate)
{
    return candidate != NULL && candidate->model->operation == IR_BOX;
}

/* Returns whether any candidate's fate is not FATE_REAL. The caller frees `candidates`. */
bool analyze_escapes(Escapes *escapes);
