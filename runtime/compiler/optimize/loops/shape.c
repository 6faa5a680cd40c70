/* runtime/compiler/optimize/loops/shape.c: the loops that are plain enough to rebuild, and new headers for
 * them.
 */
#include "runtime/compiler/optimize/loops/loops.h"

#define ALLOCATION_SIZE 8
#define LEAST_HOT_TURNS 8.0F /* For each call of the method. */

uint32_t exit_edge(const PlainLoop *plain)
{
    return ir_loop_contains(plain->loop, plain->loop->header->successors[0]);
}

/* A header may come to run twice for one turn, so it must have no effect. */
static bool measure_block(PlainLoop *plain, const IrBlock *block)
{
    bool is_header = block == plain->loop->header;
    for (const IrNode *node = ir_after_phis(block); node != block->last; node = node->next) {
        if (node->operation == IR_POLL || node->operation == IR_ASSUME)
            continue;
        bool has_effect = ir_has(node, IR_WRITES | IR_MAY_GC) || node->mode != ACCESS_PLAIN;
        if (ir_has(node, IR_IS_CALL | IR_ORDERS) || node->operation == IR_CALL_SHORTCUT ||
            (is_header && has_effect))
            return false;
        plain->size += ir_has(node, IR_MAY_GC) || node->operation == IR_CALL_PURE ? ALLOCATION_SIZE : 1;
    }
    plain->size += block->successor_count > 1 ? block->successor_count : 0;
    for (uint32_t edge = 0; !is_header && edge < block->successor_count; edge++)
        plain->has_one_exit_and_latch &= ir_loop_contains(plain->loop, block->successors[edge]);
    return true;
}

bool is_plain_loop(const IrGraph *graph, const IrBlock *header, PlainLoop *plain)
{
    if (!ir_is_loop_header(header) || !header->loop->is_innermost || header->last->operation != IR_BRANCH)
        return false;
    *plain = (PlainLoop){.loop = header->loop,
                         .turns = header->frequency / header->predecessors[0]->frequency,
                         .has_one_exit_and_latch = header->predecessor_count == 2};
    if (!is_counter_test(plain->loop, header->last, &plain->counter) || !ir_is_constant(plain->counter.step))
        return false;
    for (uint32_t index = header->index; index < plain->loop->end; index++) {
        if (!measure_block(plain, graph->blocks[index]))
            return false;
    }
    return true;
}

bool is_hot(const IrGraph *graph, const PlainLoop *plain)
{
    return plain->loop->header->frequency >= LEAST_HOT_TURNS * graph->entry->frequency;
}

static IrNode *value_on_entry(IrNode *value, void *header)
{
    return value->operation == IR_PHI && value->block == header ? value->inputs[0] : value;
}

FrameState *state_on_entry(IrGraph *graph, IrBlock *header)
{
    return ir_state_renamed(graph, ir_after_phis(header)->state, value_on_entry, header);
}

IrBlock *add_header(IrGraph *graph, const PlainLoop *plain, float frequency)
{
    IrBlock *old = plain->loop->header, *entry = old->predecessors[0],
            *header = ir_block_new(graph, frequency);
    entry->successor_count = 0;
    ir_add_edge(graph, entry, header);
    IrNode *node = old->first;
    for (; node->operation == IR_PHI; node = node->next) {
        IrNode *phi = ir_node_copy(graph, node);
        phi->input_count = 1;
        ir_append(header, phi);
        node->inputs[0] = phi;
    }
    if (node->operation == IR_POLL) {
        ir_append(header, ir_node_copy(graph, node));
        header->last->state = state_on_entry(graph, old);
    }
    return header;
}

void enter_old_header(IrGraph *graph, IrBlock *from, IrBlock *header)
{
    ir_end_with_goto(graph, from, header);
    header->predecessors[0] = header->predecessors[--header->predecessor_count];
}
