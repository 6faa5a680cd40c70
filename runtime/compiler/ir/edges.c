/* runtime/compiler/ir/edges.c: changing the control flow. */
#include "runtime/compiler/ir/ir.h"

uint32_t ir_predecessor_index(const IrBlock *block, const IrBlock *predecessor)
{
    uint32_t index = 0;
    while (block->predecessors[index] != predecessor)
        index++;
    return index;
}

static void append_goto(IrGraph *graph, IrBlock *block)
{
    ir_append(block, ir_node_new(graph, IR_GOTO, TYPE_VOID, 0, NULL));
}

void ir_end_with_goto(IrGraph *graph, IrBlock *from, IrBlock *to)
{
    append_goto(graph, from);
    ir_add_edge(graph, from, to);
}

void ir_remove_predecessor(IrBlock *block, uint32_t index)
{
    size_t later = sizeof(void *) * (--block->predecessor_count - index);
    memmove(&block->predecessors[index], &block->predecessors[index + 1], later);
    for (IrNode *phi = block->first; phi->operation == IR_PHI; phi = phi->next) {
        memmove(&phi->inputs[index], &phi->inputs[index + 1], later);
        phi->input_count--;
    }
}

void ir_keep_only_successor(IrBlock *block, uint32_t index)
{
    for (uint32_t other = 0; other < block->successor_count; other++) {
        IrBlock *successor = block->successors[other];
        if (other != index)
            ir_remove_predecessor(successor, ir_predecessor_index(successor, block));
    }
    block->successors[0] = block->successors[index];
    block->successor_count = 1;
    block->last->operation = IR_GOTO;
    block->last->input_count = 0;
    block->last->state = NULL;
}

/* Only blocks have frequencies. An edge takes what the edges to blocks of their own leave over. */
static float edge_frequency(const IrBlock *from, const IrBlock *to)
{
    float frequency = MIN_OF(from->frequency, to->frequency);
    if (from->successor_count != 2)
        return frequency;
    const IrBlock *other = from->successors[from->successors[0] == to];
    if (other->predecessor_count != 1)
        return frequency;
    float rest = MAX_OF(from->frequency - other->frequency, from->frequency / 1000);
    return MIN_OF(frequency, rest);
}

IrBlock *ir_split_edge(IrGraph *graph, IrBlock *from, uint32_t successor_index)
{
    IrBlock *to = from->successors[successor_index];
    IrBlock *middle = ir_block_new(graph, edge_frequency(from, to));
    IrBlock **ends = scratch_array(&graph->scratch, IrBlock *, 2);
    ends[0] = from;
    ends[1] = to;
    middle->predecessors = &ends[0];
    middle->successors = &ends[1];
    middle->predecessor_count = middle->successor_count = 1;
    from->successors[successor_index] = middle;
    to->predecessors[ir_predecessor_index(to, from)] = middle;
    append_goto(graph, middle);
    return middle;
}

void ir_move_successors(IrBlock *from, IrBlock *to)
{
    to->successors = from->successors;
    to->successor_count = from->successor_count;
    from->successor_count = 0;
    for (uint32_t index = 0; index < to->successor_count; index++) {
        IrBlock *successor = to->successors[index];
        successor->predecessors[ir_predecessor_index(successor, from)] = to;
    }
}

IrBlock *ir_split_block(IrGraph *graph, IrNode *node)
{
    IrBlock *head = node->block;
    IrBlock *tail = ir_block_new(graph, head->frequency);
    tail->first = node;
    tail->last = head->last;
    head->last = node->previous;
    *(node->previous != NULL ? &node->previous->next : &head->first) = NULL;
    node->previous = NULL;
    for (; node != NULL; node = node->next)
        node->block = tail;

    ir_move_successors(head, tail);
    return tail;
}

bool ir_split_critical_edges(IrGraph *graph)
{
    uint32_t old_count = graph->block_id_count;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        IrBlock *block = graph->blocks[index];
        for (uint32_t edge = 0; block->successor_count > 1 && edge < block->successor_count; edge++) {
            if (block->successors[edge]->predecessor_count > 1)
                ir_split_edge(graph, block, edge);
        }
    }
    return graph->block_id_count != old_count;
}
