/* runtime/compiler/optimize/optimize.h: making a graph better. None of this looks at the heap. */
#pragma once

#include "runtime/compiler/ir/ir.h"

/* Takes the builder's graph, and leaves one for machine_compile(): its blocks are ordered, no edge is
 * critical, and no input has a `replacement`. It has no BOX, no ASSUME and no unused value. Nothing uses a
 * guard, and each guard's `type` is TYPE_VOID. */
void ir_optimize(IrGraph *graph);

/* For a pure node or a guard, which need not be in a block yet. Returns a constant or an older node that may
 * stand for it, or else the node itself, perhaps rewritten in place. Returns NULL for a guard that has no
 * value and cannot fail. Any other node is returned as it is. */
IrNode *ir_simplify(IrGraph *graph, IrNode *node);

typedef enum Verdict { VERDICT_FALSE, VERDICT_TRUE, VERDICT_UNKNOWN } Verdict;

typedef struct IrTest {
    IrCondition condition;
    IrNode *left, *right;
} IrTest;

/* Puts a test in its plainest form, looking through COMPARE and SELECT, with any constant on the right. */
Verdict ir_simplify_test(IrGraph *graph, IrTest *test);
