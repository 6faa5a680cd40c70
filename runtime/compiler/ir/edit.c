/* runtime/compiler/ir/edit.c: adding, copying and replacing nodes in a finished graph. */
#include "runtime/compiler/ir/ir.h"

IrNode *ir_emit(IrGraph *graph, IrNode *place, IrOperation operation, JavaType type, IrNode *first,
                IrNode *second)
{
    IrNode *node = ir_node_new(graph, operation, type, second != NULL ? 2 : 1, (IrNode *[]){first, second});
    node->origin = place->origin;
    ir_insert_before(place, node);
    return node;
}

IrNode *ir_emit_test(IrGraph *graph, IrNode *place, IrOperation operation, IrCondition condition,
                     IrNode *left, IrNode *right)
{
    IrNode *node = ir_emit(graph, place, operation, TYPE_VOID, left, right);
    node->detail = (uint8_t)condition;
    return node;
}

IrNode *ir_phi_new(IrGraph *graph, IrBlock *block, JavaType type)
{
    IrNode *phi = ir_node_new(graph, IR_PHI, type, block->predecessor_count, NULL);
    ir_prepend(block, phi);
    return phi;
}

IrNode *ir_node_copy(IrGraph *graph, const IrNode *node)
{
    IrNode *copy = ir_node_new(graph, node->operation, node->type, node->input_count, node->inputs);
    copy->detail = node->detail;
    copy->mode = node->mode;
    copy->flags = node->flags;
    copy->origin = node->origin;
    copy->bits = node->bits;
    copy->subject_address = node->subject_address;
    copy->klass = node->klass;
    copy->state = node->state;
    return copy;
}

FrameState *ir_state_copy(IrGraph *graph, const FrameState *state)
{
    FrameState *copy = ir_state_new(graph, state->locals, state->operands, state->locks);
    memcpy(copy, state, sizeof(FrameState) + sizeof(IrNode *) * ir_state_size(state));
    copy->mark = 0;
    return copy;
}

void ir_replace(IrNode *node, IrNode *value)
{
    node->replacement = value;
    ir_unlink(node);
}

ALWAYS_INLINE void resolve_use(IrNode **use, void *context)
{
    (void)context;
    IrNode *value = *use;
    if (value->replacement != NULL)
        *use = value->replacement = ir_resolved(value);
}

void ir_resolve_all(IrGraph *graph)
{
    uint32_t mark = ++graph->state_marks;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next) {
            for (unsigned input = 0; input < node->input_count; input++)
                resolve_use(&node->inputs[input], NULL);
            ir_visit_state(node->state, mark, resolve_use, NULL);
        }
    }
}
