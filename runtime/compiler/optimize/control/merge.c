/* runtime/compiler/optimize/control/merge.c: joining each block to the only one that leads to it. */
#include "runtime/compiler/optimize/passes.h"

static void absorb_successor(IrGraph *graph, IrBlock *block, bool *replaced_phis)
{
    IrBlock *next = block->successors[0];
    *replaced_phis |= remove_phis_of(graph, next);
    ir_unlink(block->last);
    for (IrNode *node = next->first, *following; node != NULL; node = following) {
        following = node->next;
        ir_append(block, node);
    }
    ir_move_successors(next, block);
}

bool merge_blocks(IrGraph *graph)
{
    bool changed = false, replaced_phis = false;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        IrBlock *block = graph->blocks[index];
        while (block->successor_count == 1 && block->last->operation == IR_GOTO &&
               block->successors[0]->predecessor_count == 1) {
            absorb_successor(graph, block, &replaced_phis);
            changed = true;
        }
    }
    if (changed)
        ir_order_blocks(graph);
    if (replaced_phis)
        ir_resolve_all(graph);
    return changed;
}
