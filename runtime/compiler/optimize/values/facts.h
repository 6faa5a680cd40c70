/* runtime/compiler/optimize/values/facts.h: what the branches and guards on the way to a block have shown.
 *
 * Blocks are visited in a preorder of the dominator tree, so the facts about each value form a stack. */
#pragma once

#include "runtime/compiler/optimize/passes.h"

typedef struct Facts {
    IrGraph *graph;
    IrBlock *block;       /* The one being visited. */
    struct Fact **stacks; /* By node. */
    uint32_t capacity;
    IrBlock *deepest; /* The last block on the way whose facts an answer has looked at. */
    int steps;        /* What is left for the proof in hand. */
} Facts;

void facts_start(Facts *facts, IrGraph *graph);
void facts_enter(Facts *facts, IrBlock *block);    /* It learns from the edge that leads there. */
void facts_learn_from(Facts *facts, IrNode *node); /* A guard or an ASSUME. */

Range facts_range(Facts *facts, IrNode *value);
Verdict facts_decide(Facts *facts, IrTest test);
bool facts_prove(Facts *facts, IrTest test); /* It tries harder. */

/* Returns an ASSUME that can stand for the CHECK_BOUNDS, or NULL. */
IrNode *facts_prove_bounds(Facts *facts, IrNode *check);

/* For a guard or a pure node that asks about its first input's class or nullness. It is like ir_simplify().
 */
IrNode *facts_simplify_object_use(Facts *facts, IrNode *node);
