/* runtime/compiler/optimize/loops/unroll.c: replacing a short loop by its turns, and giving a long one
 * several turns for each test. */
#include "runtime/compiler/optimize/loops/loops.h"

#define MOST_SHORT_TURNS 16
#define MOST_SHORT_SIZE 200 /* Of all the copies. */
#define MOST_LONG_SIZE 64   /* The same. */
#define MOST_LONG_COPIES 4
#define LEAST_LONG_TURNS 12.0F /* With fewer, the second loop costs more than the first saves. */

/* Returns how many turns the loop makes, or -1 if that is many or not known. */
static int64_t count_turns(IrGraph *graph, const Counter *counter)
{
    const IrNode *start = counter->phi->inputs[0];
    if (start->type != TYPE_INT || !ir_is_constant(start) || !ir_is_constant(counter->limit))
        return -1;
    for (int64_t turns = 0; turns <= MOST_SHORT_TURNS; turns++) {
        IrNode *tested =
            ir_constant(graph, TYPE_INT, start->bits + counter->offset + turns * counter->step->bits);
        if (!fold_test(counter->condition, tested, counter->limit))
            return turns;
    }
    return -1;
}

static bool unroll_wholly(IrGraph *graph, Copier *copier, const PlainLoop *plain)
{
    IrBlock *header = plain->loop->header, *entry = header->predecessors[0];
    int64_t turns = count_turns(graph, &plain->counter);
    if (turns < 0 || turns * plain->size > MOST_SHORT_SIZE || header->frequency < graph->entry->frequency)
        return false;
    IrBlock *block = ir_block_new(graph, entry->frequency);
    entry->successor_count = 0;
    ir_add_edge(graph, entry, block);
    IrNode **values = copy_turns(copier, plain, &block, turns);
    enter_old_header(graph, block, header);
    for (IrNode *phi = header->first; phi->operation == IR_PHI; phi = phi->next)
        phi->inputs[0] = *values++;
    keep_only_last_test(plain);
    return true;
}

/* Returns what the counter must be short of, for `copies` more turns to be due. It does not wrap. */
static IrNode *nearer_limit(IrGraph *graph, const Counter *counter, int64_t copies, IrNode *place)
{
    JavaType type = counter->limit->type;
    int64_t reach = (copies - 1) * counter->step->bits;
    Range whole = range_of_type(type);
    IrNode *furthest = ir_constant(graph, type, (reach > 0 ? whole.low : whole.high) + reach);
    IrNode *limit =
        emit_simplified(graph, place, reach > 0 ? IR_MAX : IR_MIN, type, counter->limit, furthest);
    return emit_simplified(graph, place, IR_ADD, type, limit, ir_constant(graph, type, -reach));
}

static bool unroll_partly(IrGraph *graph, Copier *copier, const PlainLoop *plain)
{
    const Counter *counter = &plain->counter;
    IrBlock *old = plain->loop->header, *entry = old->predecessors[0];
    int64_t copies = MOST_LONG_COPIES;
    while (copies * plain->size > MOST_LONG_SIZE || (float)copies * LEAST_LONG_TURNS > 2 * plain->turns)
        copies /= 2;
    if (copies < 2 || !is_hot(graph, plain) || counter->step->bits != (int16_t)counter->step->bits)
        return false;

    IrNode *limit = nearer_limit(graph, counter, copies, entry->last);
    IrBlock *header = add_header(graph, plain, old->frequency / (float)copies);
    IrBlock *done = ir_block_new(graph, entry->frequency);
    copy_as_loop(copier, plain, header, counter->direction > 0 ? IF_LESS : IF_GREATER, limit, copies, done);
    enter_old_header(graph, done, old);

    float share = (float)(copies + 1) / 2 / plain->turns;
    for (uint32_t index = old->index; index < plain->loop->end; index++)
        graph->blocks[index]->frequency *= share;
    if (ir_after_phis(old)->operation == IR_POLL && cannot_wrap(counter))
        ir_unlink(ir_after_phis(old));
    return true;
}

bool unroll_short_loops(IrGraph *graph)
{
    return copy_plain_loops(graph, unroll_wholly);
}

bool unroll_long_loops(IrGraph *graph)
{
    return copy_plain_loops(graph, unroll_partly);
}
