/* runtime/compiler/optimize/loops/unroll.c: copying a loop's turns.
 *
 * The copies always go before the loop, which stays to do what is left, if only its last test. So the code
 * after it goes on using the same values. */
#include "runtime/compiler/optimize/loops/loops.h"

#include <float.h>

#define MOST_SHORT_TURNS 16
#define MOST_SHORT_SIZE 200 /* Of all the copies. */
#define MOST_LONG_SIZE 64   /* The same. */
#define MOST_LONG_COPIES 4
#define LEAST_LONG_TURNS 12.0F /* With fewer, the second loop costs more than the first saves. */

typedef struct Copier {
    IrGraph *graph;
    const IrLoop *loop;
    IrNode **copies; /* By node: what it is in the turn being made. */
    uint32_t capacity;
    IrBlock **blocks; /* The same, by index from the header. */
    float scale;      /* For frequencies. */
    FrameState *old_state, *new_state;
} Copier;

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

/* Returns the phis' values after the turns, and moves `*block` to the end of them. */
static IrNode **copy_turns(Copier *copier, const PlainLoop *plain, IrBlock **block, int64_t turns)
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

static bool unroll_wholly(Copier *copier, const PlainLoop *plain)
{
    IrBlock *header = plain->loop->header, *entry = header->predecessors[0];
    int64_t turns = count_turns(copier->graph, &plain->counter);
    if (turns < 0 || turns * plain->size > MOST_SHORT_SIZE ||
        header->frequency < copier->graph->entry->frequency)
        return false;
    IrBlock *block = ir_block_new(copier->graph, entry->frequency);
    entry->successor_count = 0;
    ir_add_edge(copier->graph, entry, block);
    IrNode **values = copy_turns(copier, plain, &block, turns);
    enter_old_header(copier->graph, block, header);
    for (IrNode *phi = header->first; phi->operation == IR_PHI; phi = phi->next)
        phi->inputs[0] = *values++;
    if (ir_after_phis(header)->operation == IR_POLL)
        ir_unlink(ir_after_phis(header));
    header->frequency = entry->frequency;
    ir_keep_only_successor(header, exit_edge(plain));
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

static bool unroll_partly(Copier *copier, const PlainLoop *plain)
{
    IrGraph *graph = copier->graph;
    const Counter *counter = &plain->counter;
    IrBlock *old = plain->loop->header, *entry = old->predecessors[0];
    int64_t copies = MOST_LONG_COPIES;
    while (copies * plain->size > MOST_LONG_SIZE || (float)copies * LEAST_LONG_TURNS > 2 * plain->turns)
        copies /= 2;
    if (copies < 2 || !is_hot(graph, plain) || counter->step->bits != (int16_t)counter->step->bits)
        return false;

    IrNode *limit = nearer_limit(graph, counter, copies, entry->last);
    IrBlock *header = add_header(graph, plain, old->frequency / (float)copies);
    IrNode *branch = ir_node_new(graph, IR_BRANCH, TYPE_VOID, 2, (IrNode *[]){NULL, limit});
    branch->detail = counter->direction > 0 ? IF_LESS : IF_GREATER;
    ir_append(header, branch);
    branch->inputs[0] = emit_first_tested(graph, counter, branch);

    IrBlock *block = ir_block_new(graph, header->frequency - entry->frequency),
            *done = ir_block_new(graph, entry->frequency);
    ir_add_edge(graph, header, block);
    ir_add_edge(graph, header, done);
    enter_old_header(graph, done, old);
    IrNode **values = copy_turns(copier, plain, &block, copies);
    ir_end_with_goto(graph, block, header);
    for (IrNode *phi = header->first; phi->operation == IR_PHI; phi = phi->next)
        ir_add_input(graph, phi, *values++);

    float share = (float)(copies + 1) / 2 / plain->turns;
    for (uint32_t index = old->index; index < plain->loop->end; index++)
        graph->blocks[index]->frequency *= share;
    if (ir_after_phis(old)->operation == IR_POLL && cannot_wrap(counter))
        ir_unlink(ir_after_phis(old));
    return true;
}

static bool unroll_each(IrGraph *graph, bool (*unroll)(Copier *, const PlainLoop *))
{
    Copier copier = {.graph = graph, .capacity = graph->node_count};
    bool changed = false;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        PlainLoop plain;
        if (is_plain_loop(graph, graph->blocks[index], &plain) && plain.has_one_exit_and_latch)
            changed |= unroll(&copier, &plain);
    }
    if (changed)
        ir_order_blocks(graph);
    return changed;
}

bool unroll_short_loops(IrGraph *graph)
{
    return unroll_each(graph, unroll_wholly);
}

bool unroll_long_loops(IrGraph *graph)
{
    return unroll_each(graph, unroll_partly);
}
