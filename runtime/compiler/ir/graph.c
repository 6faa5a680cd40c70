/* runtime/compiler/ir/graph.c: making nodes, blocks and states. */
#include "runtime/compiler/ir/ir.h"

#include <stdlib.h>

const IrOperationInfo ir_operation_info[IR_OPERATION_COUNT] = {
#define IR(name, traits) {#name, traits},
#include "runtime/compiler/ir/ir.def"
};

IrNode *ir_node_new(IrGraph *graph, IrOperation operation, JavaType type, unsigned input_count,
                    IrNode *const *inputs)
{
    IrNode *node = scratch_allocate(&graph->scratch, sizeof(IrNode) + sizeof(IrNode *) * input_count);
    node->operation = (uint8_t)operation;
    node->type = (uint8_t)type;
    node->id = graph->node_count++;
    node->input_count = (uint16_t)input_count;
    node->inputs = (IrNode **)(node + 1);
    for (unsigned index = 0; inputs != NULL && index < input_count; index++)
        node->inputs[index] = inputs[index];
    graph->has_raw_accesses |= ir_is_raw_access(node);
    return node;
}

static IrNode **constant_place(const IrGraph *graph, JavaType type, int64_t bits)
{
    uint32_t hash = (uint32_t)(((uint64_t)bits + type) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    for (;; hash++) {
        IrNode **place = &graph->constants[hash & (graph->constant_capacity - 1)];
        if (*place == NULL || ((*place)->bits == bits && (*place)->type == type))
            return place;
    }
}

static void grow_constants(IrGraph *graph)
{
    IrNode **old = graph->constants;
    uint32_t old_capacity = graph->constant_capacity;
    graph->constant_capacity = MAX_OF(64, 2 * old_capacity);
    graph->constants = scratch_array(&graph->scratch, IrNode *, graph->constant_capacity);
    for (uint32_t index = 0; index < old_capacity; index++) {
        if (old[index] != NULL)
            *constant_place(graph, old[index]->type, old[index]->bits) = old[index];
    }
}

IrNode *ir_constant(IrGraph *graph, JavaType type, int64_t bits)
{
    if (type == TYPE_INT || type == TYPE_FLOAT)
        bits = type == TYPE_INT ? (int64_t)(int32_t)bits : (int64_t)(uint32_t)bits;
    if (2 * graph->constant_count >= graph->constant_capacity)
        grow_constants(graph);
    IrNode **place = constant_place(graph, type, bits);
    if (*place == NULL) {
        *place = ir_node_new(graph, IR_CONSTANT, type, 0, NULL);
        (*place)->bits = bits;
        graph->constant_count++;
    }
    return *place;
}

static void link_between(IrBlock *block, IrNode *previous, IrNode *node, IrNode *next)
{
    node->block = block;
    node->previous = previous;
    node->next = next;
    *(previous != NULL ? &previous->next : &block->first) = node;
    *(next != NULL ? &next->previous : &block->last) = node;
}

void ir_append(IrBlock *block, IrNode *node)
{
    link_between(block, block->last, node, NULL);
}

void ir_prepend(IrBlock *block, IrNode *node)
{
    link_between(block, NULL, node, block->first);
}

void ir_insert_before(IrNode *place, IrNode *node)
{
    link_between(place->block, place->previous, node, place);
}

void ir_unlink(IrNode *node)
{
    *(node->previous != NULL ? &node->previous->next : &node->block->first) = node->next;
    *(node->next != NULL ? &node->next->previous : &node->block->last) = node->previous;
    node->block = NULL;
}

/* Short lists are copied each time, and long ones when they double. So only a list that was made by this
 * function may be longer than SHORT_LIST when it is extended. */
#define SHORT_LIST 8

static void *with_room(IrGraph *graph, void *items, uint32_t count)
{
    if (count > SHORT_LIST && (count & (count - 1)) != 0)
        return items;
    void *larger = scratch_array(&graph->scratch, void *, count < SHORT_LIST ? count + 1 : 2 * count);
    return count == 0 ? larger : memcpy(larger, items, sizeof(void *) * count);
}

void ir_add_input(IrGraph *graph, IrNode *node, IrNode *input)
{
    /* Inputs that ir_node_new() made have no room to spare. */
    if (node->inputs == (IrNode **)(node + 1) && node->input_count > SHORT_LIST)
        node->inputs = memcpy(scratch_array(&graph->scratch, IrNode *, 2 * node->input_count), node->inputs,
                              sizeof(IrNode *) * node->input_count);
    node->inputs = with_room(graph, node->inputs, node->input_count);
    node->inputs[node->input_count++] = input;
}

IrBlock *ir_block_new(IrGraph *graph, float frequency)
{
    IrBlock *block = scratch_array(&graph->scratch, IrBlock, 1);
    block->id = graph->block_id_count++;
    block->frequency = frequency;
    return block;
}

void ir_add_edge(IrGraph *graph, IrBlock *from, IrBlock *to)
{
    from->successors = with_room(graph, from->successors, from->successor_count);
    from->successors[from->successor_count++] = to;
    to->predecessors = with_room(graph, to->predecessors, to->predecessor_count);
    to->predecessors[to->predecessor_count++] = from;
}

FrameState *ir_state_new(IrGraph *graph, unsigned locals, unsigned operands, unsigned locks)
{
    FrameState *state = scratch_allocate(&graph->scratch,
                                         sizeof(FrameState) + sizeof(IrNode *) * (locals + operands + locks));
    state->locals = (uint16_t)locals;
    state->operands = (uint16_t)operands;
    state->locks = (uint16_t)locks;
    return state;
}

void ir_graph_release(IrGraph *graph)
{
    free(graph->scopes.items);
    free(graph->objects.items);
    scratch_release(&graph->tables);
    scratch_release(&graph->scratch);
}
