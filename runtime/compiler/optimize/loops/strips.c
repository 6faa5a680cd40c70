/* runtime/compiler/optimize/loops/strips.c: moving a small loop's poll to a new loop around it.
 *
 * The inner loop stops short after a strip of turns. Then the real limit is tested, and if there is more to
 * do the outer loop polls and starts the next strip. This is for loops with several exits, which are not
 * unrolled. */
#include "runtime/compiler/optimize/loops/loops.h"

#define STRIP_DISTANCE 4096 /* How far the counter moves between polls. */
#define LARGEST_LOOP 40
#define LEAST_TURNS 8.0F

/* Returns the nearer of the limit and the end of this strip, without wrapping. */
static IrNode *strip_limit(IrGraph *graph, const Counter *counter, IrNode *place)
{
    JavaType type = counter->limit->type;
    int64_t distance = (int64_t)STRIP_DISTANCE * counter->direction;
    IrOperation nearer = distance > 0 ? IR_MIN : IR_MAX;
    Range whole = range_of_type(type);
    IrNode *last_start = ir_constant(graph, type, (distance > 0 ? whole.high : whole.low) - distance);
    IrNode *start =
        emit_simplified(graph, place, nearer, type, emit_first_tested(graph, counter, place), last_start);
    IrNode *end = ir_emit(graph, place, IR_ADD, type, start, ir_constant(graph, type, distance));
    return ir_emit(graph, place, nearer, type, end, counter->limit);
}

static void cut_into_strips(IrGraph *graph, const PlainLoop *plain)
{
    IrBlock *inner = plain->loop->header;
    IrNode *test = inner->last;
    uint32_t leaving = exit_edge(plain);
    IrBlock *outer = add_header(graph, plain, inner->predecessors[0]->frequency);
    enter_old_header(graph, outer, inner);
    ir_unlink(ir_after_phis(inner));

    IrBlock *between = ir_split_edge(graph, inner, leaving),
            *again = ir_block_new(graph, outer->frequency / 100);
    ir_unlink(between->last);
    ir_append(between, ir_node_copy(graph, test));
    if (leaving == 1)
        between->last->detail = (uint8_t)ir_negated(test->detail, test->inputs[0]->type);
    ir_add_edge(graph, between, again);
    ir_end_with_goto(graph, again, outer);
    for (IrNode *phi = outer->first, *old = inner->first; phi->operation == IR_PHI;
         phi = phi->next, old = old->next)
        ir_add_input(graph, phi, old);

    test->inputs[test->inputs[1] == plain->counter.limit] = strip_limit(graph, &plain->counter, outer->last);
}

bool cut_loops_into_strips(IrGraph *graph)
{
    bool changed = false;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        PlainLoop plain;
        IrBlock *block = graph->blocks[index];
        if (ir_after_phis(block)->operation == IR_POLL && is_plain_loop(graph, block, &plain) &&
            !plain.has_one_exit_and_latch && plain.size <= LARGEST_LOOP && plain.turns >= LEAST_TURNS &&
            is_hot(graph, &plain) && cannot_wrap(&plain.counter)) {
            cut_into_strips(graph, &plain);
            changed = true;
        }
    }
    if (changed)
        ir_order_blocks(graph);
    return changed;
}
