/* runtime/compiler/optimize/control/guards.c: in a loop, a branch to a DEOPTIMIZE is better as a guard, since
 * that can be hoisted. */
#include "runtime/compiler/optimize/passes.h"

static bool make_guard(IrGraph *graph, IrBlock *block, uint32_t failing)
{
    const IrNode *failure = block->successors[failing]->first;
    if (failure->operation != IR_DEOPTIMIZE)
        return false;
    IrTest test = test_of(block->last);
    IrCondition passing = failing == 0 ? ir_negated(test.condition, test.left->type) : test.condition;
    IrNode *guard = ir_emit_test(graph, block->last, IR_CHECK, passing, test.left, test.right);
    guard->origin = failure->origin;
    guard->flags = failure->flags | IR_WAS_BRANCH;
    guard->state = failure->state;
    ir_keep_only_successor(block, !failing);
    return true;
}

bool make_guards(IrGraph *graph)
{
    bool changed = false;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        IrBlock *block = graph->blocks[index];
        if (block->loop != NULL && block->last->operation == IR_BRANCH)
            changed |= make_guard(graph, block, 0) || make_guard(graph, block, 1);
    }
    if (changed)
        ir_order_blocks(graph);
    return changed;
}
