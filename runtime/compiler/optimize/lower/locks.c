/* runtime/compiler/optimize/lower/locks.c: keeping a lock that would be released and at once taken again. */
#include "runtime/compiler/optimize/passes.h"

/* A state between the two would tell the interpreter that the lock is free. */
bool coarsen_locks(IrGraph *graph)
{
    bool changed = false;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        IrNode *release = NULL;
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next) {
            if (release != NULL && node->operation == IR_MONITOR_ENTER &&
                node->inputs[0] == release->inputs[0]) {
                ir_unlink(release);
                ir_unlink(node);
                changed = true;
            }
            if (node->operation == IR_MONITOR_EXIT)
                release = node;
            else if (node->state != NULL || ir_has(node, IR_ORDERS))
                release = NULL;
        }
    }
    return changed;
}
