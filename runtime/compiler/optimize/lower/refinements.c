/* runtime/compiler/optimize/lower/refinements.c: giving each value back its one name. */
#include "runtime/compiler/optimize/passes.h"

/* The thread's own list has every lock that was really taken. */
static void forget_real_locks(FrameState *state, uint32_t mark)
{
    for (; state != NULL && state->mark != mark; state = state->caller) {
        state->mark = mark;
        for (uint32_t index = state->locals + state->operands; index < ir_state_size(state); index++) {
            if (state->values[index] != NULL && state->values[index]->operation != IR_VIRTUAL)
                state->values[index] = NULL;
        }
    }
}

/* After this no node may move, since nothing ties it to the guards that it needs. */
bool drop_refinements(IrGraph *graph)
{
    uint32_t mark = ++graph->state_marks;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next) {
            forget_real_locks(node->state, mark);
            if (ir_has(node, IR_REFINES))
                node->replacement = node->inputs[0];
            if (node->operation == IR_ASSUME)
                ir_unlink(node);
        }
    }
    ir_resolve_all(graph);
    for (uint32_t index = 0; index < graph->block_count; index++) {
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next) {
            node->replacement = NULL;
            if (ir_has(node, IR_GUARD))
                node->type = TYPE_VOID;
            if (node->operation == IR_PHI) {
                node->klass = NULL;
                node->flags &= ~(IR_NONNULL | IR_EXACT);
            }
        }
    }
    return true;
}
