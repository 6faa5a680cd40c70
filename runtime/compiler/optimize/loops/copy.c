/* runtime/compiler/optimize/loops/copy.c: copying a loop's turns.
 *
 * The copies always go before the loop, which stays to do what is left, if only its last test. So the code
 * after it goes on using the same values. */
#include "runtime/compiler/optimize/loops/loops.h"

#include <float.h>

struct Copier {
    IrGraph *graph;
    const IrLoop *loop;
    IrNode **copies; /* By node: what it is in the turn being made. */
    uint32_t capacity;
    IrBlock **blocks; /* The same, by index from the header. */
    float scale;      /* For frequencies. */
    FrameState *old_state, *new_state;
};

static IrNode *copy_of(IrNode *value, void *context)
{
    const Copier *copier = context;
    bool is_own = value->id < copier->capacity && value->block != NULL && value->block->loop == copier->loop;
    return is_own ? copier->copies[value->id] : value;
}

static void copy_node(Copier *copier, const IrNode *node, IrBlock *block)
{
    IrNode *copy = ir_node_copy(copier->graph, node), *value = copy;
    for (unsigned index = 0; index < copy->input_count; index++)
        copy->inputs[index] = copy_of(copy->inputs[index], copier);
    if (node->state != NULL && node->state != copier->old_state) {
        copier->old_state = node->state;
        copier->new_state = ir_state_renamed(copier->graph, node->state, copy_of, copier);
    }
    copy->state = node->state != NULL ? copier->new_state : NULL;
    if (ir_has(copy, IR_PURE))
        value = ir_simplify(copier->graph, copy);
    if (value == copy)
        ir_append(block, copy);
    copier->copies[node->id] = value;
}

static IrBlock *block_copy(const Copier *copier, const IrBlock *block)
{
    return copier->blocks[block->index - copier->loop->header->index];
}

/* Each edge must keep its place at both ends. */
static void copy_edges(Copier *copier, const IrBlock *block)
{
    IrBlock *copy = block_copy(copier, block);
    for (uint32_t edge = 0; edge < block->successor_count; edge++)
        ir_add_edge(copier->graph, copy, block_copy(copier, block->successors[edge]));
}

/* Appends one turn to `start`, which has no end yet. Returns the block in which it ends, which has none
 * either. `values` are those of the header's phis, before and then after. */
static IrBlock *copy_turn(Copier *copier, IrBlock *start, IrNode **values)
{
    IrBlock *header = copier->loop->header, *latch = header->predecessors[1];
    IrBlock **blocks = &copier->graph->blocks[header->index];
    uint32_t count = copier->loop->end - header->index, phis = 0;
    copier->old_state = NULL;
    for (uint32_t index = 0; index < count; index++) {
        IrBlock *block = blocks[index];
        IrBlock *copy = index < 2 ? start : ir_block_new(copier->graph, block->frequency * copier->scale);
        copier->blocks[index] = copy;
        for (const IrNode *node = block->first; node != NULL; node = node->next) {
            if (block == header && node->operation == IR_PHI)
                copier->copies[node->id] = values[phis++];
            else if (node->operation != IR_POLL && node != header->last && node != latch->last)
                copy_node(copier, node, copy);
        }
    }
    for (uint32_t index = 1; index < count; index++) {
        if (blocks[index] != latch)
            copy_edges(copier, blocks[index]);
    }
    for (uint32_t index = 2; index < count; index++) {
        for (uint32_t edge = 0; edge < blocks[index]->predecessor_count; edge++)
            copier->blocks[index]->predecessors[edge] = block_copy(copier, blocks[index]->predecessors[edge]);
    }
    for (const IrNode *phi = header->first; phi->operation == IR_PHI; phi = phi->next)
        *values++ = copy_of(phi->inputs[1], copier);
    return block_copy(copier, latch);
}

IrNode **copy_turns(Copier *copier, const PlainLoop *plain, IrBlock **block, int64_t turns)
{
    IrGraph *graph = copier->graph;
    const IrBlock *header = plain->loop->header;
    if (copier->copies == NULL)
        copier->copies = scratch_array(&graph->tables, IrNode *, copier->capacity);
    copier->loop = plain->loop;
    copier->blocks = scratch_array(&graph->tables, IrBlock *, plain->loop->end - header->index);
    copier->scale = (*block)->frequency / MAX_OF(graph->blocks[header->index + 1]->frequency, FLT_MIN);

    uint32_t count = 0;
    for (const IrNode *phi = header->first; phi->operation == IR_PHI; phi = phi->next)
        count++;
    IrNode **values = scratch_array(&graph->tables, IrNode *, count), **value = values;
    for (const IrNode *phi = header->first; phi->operation == IR_PHI; phi = phi->next)
        *value++ = phi->inputs[0];
    for (; turns > 0; turns--)
        *block = copy_turn(copier, *block, values);
    return values;
}

void copy_as_loop(Copier *copier, const PlainLoop *plain, IrBlock *header, IrCondition condition,
                  IrNode *limit, int64_t turns, IrBlock *done)
{
    IrGraph *graph = copier->graph;
    IrNode *branch = ir_node_new(graph, IR_BRANCH, TYPE_VOID, 2, (IrNode *[]){NULL, limit});
    branch->detail = (uint8_t)condition;
    ir_append(header, branch);
    branch->inputs[0] = emit_first_tested(graph, &plain->counter, branch);

    IrBlock *block = ir_block_new(graph, header->frequency - done->frequency);
    ir_add_edge(graph, header, block);
    ir_add_edge(graph, header, done);
    IrNode **values = copy_turns(copier, plain, &block, turns);
    ir_end_with_goto(graph, block, header);
    for (IrNode *phi = header->first; phi->operation == IR_PHI; phi = phi->next)
        ir_add_input(graph, phi, *values++);
}

void keep_only_last_test(const PlainLoop *plain)
{
    IrBlock *header = plain->loop->header;
    if (ir_after_phis(header)->operation == IR_POLL)
        ir_unlink(ir_after_phis(header));
    header->frequency = header->predecessors[0]->frequency;
    ir_keep_only_successor(header, exit_edge(plain));
}

bool copy_plain_loops(IrGraph *graph, bool (*rebuild)(IrGraph *, Copier *, const PlainLoop *))
{
    Copier copier = {.graph = graph, .capacity = graph->node_count};
    bool changed = false;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        PlainLoop plain;
        if (is_plain_loop(graph, graph->blocks[index], &plain) && plain.has_one_exit_and_latch)
            changed |= rebuild(graph, &copier, &plain);
    }
    if (changed)
        ir_order_blocks(graph);
    return changed;
}
