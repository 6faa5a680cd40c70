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

static Snapshot *snapshots_renamed(IrGraph *graph, Snapshot *snapshot, IrRenamer *rename, void *context)
{
    if (snapshot == NULL)
        return NULL;
    Snapshot renamed = *snapshot;
    renamed.next = snapshots_renamed(graph, snapshot->next, rename, context);
    if (snapshot->allocated != NULL)
        renamed.allocated = rename(snapshot->allocated, context);
    for (uint32_t index = 0; index < snapshot->field_count; index++) {
        IrNode *value = rename(snapshot->fields[index].value, context);
        if (value == snapshot->fields[index].value)
            continue;
        if (renamed.fields == snapshot->fields) {
            size_t size = sizeof(*renamed.fields) * renamed.field_count;
            renamed.fields = memcpy(scratch_allocate(&graph->scratch, size), snapshot->fields, size);
        }
        renamed.fields[index].value = value;
    }
    if (renamed.next == snapshot->next && renamed.allocated == snapshot->allocated &&
        renamed.fields == snapshot->fields)
        return snapshot;
    return memcpy(scratch_array(&graph->scratch, Snapshot, 1), &renamed, sizeof(renamed));
}

FrameState *ir_state_renamed(IrGraph *graph, FrameState *state, IrRenamer *rename, void *context)
{
    if (state == NULL)
        return NULL;
    FrameState *renamed = state, *caller = ir_state_renamed(graph, state->caller, rename, context);
    Snapshot *snapshots = snapshots_renamed(graph, state->snapshots, rename, context);
    if (caller != state->caller || snapshots != state->snapshots) {
        renamed = ir_state_copy(graph, state);
        renamed->caller = caller;
        renamed->snapshots = snapshots;
    }
    for (uint32_t index = 0; index < ir_state_size(state); index++) {
        IrNode *value = state->values[index] != NULL ? rename(state->values[index], context) : NULL;
        if (value == state->values[index])
            continue;
        if (renamed == state)
            renamed = ir_state_copy(graph, state);
        renamed->values[index] = value;
    }
    return renamed;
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
