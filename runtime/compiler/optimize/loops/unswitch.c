/* runtime/compiler/optimize/loops/unswitch.c: making a test once, if it is the same on every turn, and
 * running a copy of the loop for each outcome. A string's coder and a buffer's byte order are such tests. */
#include "runtime/compiler/optimize/loops/loops.h"

#define LARGEST_LOOP 40
#define LEAST_TURNS 4.0F
#define LEAST_TEST_SHARE 0.5F /* Of the turns. */

/* The profile of a library method mixes all its callers, so the side that it calls rare may be this one's. */
#define LEAST_SIDE_SHARE 0.125F

static bool is_invariant_test(const IrLoop *loop, const IrNode *node)
{
    return (node->operation == IR_BRANCH || node->operation == IR_SELECT) &&
           ir_is_invariant(loop, node->inputs[0]) && ir_is_invariant(loop, node->inputs[1]);
}

static IrNode *find_invariant_test(const IrGraph *graph, const IrLoop *loop)
{
    for (uint32_t index = loop->header->index + 1; index < loop->end; index++) {
        const IrBlock *block = graph->blocks[index];
        if (block->frequency < LEAST_TEST_SHARE * loop->header->frequency)
            continue;
        for (IrNode *node = block->first; node != NULL; node = node->next) {
            if (is_invariant_test(loop, node))
                return node;
        }
    }
    return NULL;
}

static float share_that_holds(const IrNode *test)
{
    const IrBlock *block = test->block;
    float share = test->operation == IR_BRANCH ? block->successors[0]->frequency / block->frequency : 0.5F;
    return MIN_OF(MAX_OF(share, LEAST_SIDE_SHARE), 1 - LEAST_SIDE_SHARE);
}

/* Puts a copy of the loop between `choice` and `merge`, whose phis get its last values. */
static void copy_side(IrGraph *graph, Copier *copier, const PlainLoop *plain, IrBlock *choice, float share,
                      IrBlock *merge)
{
    IrBlock *old = plain->loop->header, *start = ir_block_new(graph, choice->frequency * share),
            *done = ir_block_new(graph, start->frequency);
    ir_add_edge(graph, choice, start);
    enter_old_header(graph, start, old);
    IrBlock *header = add_header(graph, plain, old->frequency * share);
    header->may_speculate = old->may_speculate;
    copy_as_loop(copier, plain, header, plain->counter.condition, plain->counter.limit, 1, done);
    ir_end_with_goto(graph, done, merge);
    for (IrNode *phi = old->first, *merged = merge->first; phi->operation == IR_PHI;
         phi = phi->next, merged = merged->next) {
        IrNode *own = phi->inputs[0];
        ir_add_input(graph, merged, own);
        phi->inputs[0] = own->inputs[0];
    }
}

static bool unswitch(IrGraph *graph, Copier *copier, const PlainLoop *plain)
{
    IrNode *test = find_invariant_test(graph, plain->loop);
    if (test == NULL || plain->size > LARGEST_LOOP || plain->turns < LEAST_TURNS || !is_hot(graph, plain))
        return false;

    IrBlock *old = plain->loop->header, *choice = old->predecessors[0],
            *merge = ir_block_new(graph, choice->frequency);
    ir_unlink(choice->last);
    choice->successor_count = 0;
    ir_append(choice, ir_node_new(graph, IR_BRANCH, TYPE_VOID, 2, test->inputs));
    choice->last->detail = test->detail;
    for (const IrNode *phi = old->first; phi->operation == IR_PHI; phi = phi->next) {
        ir_append(merge, ir_node_copy(graph, phi));
        merge->last->input_count = 0;
    }

    /* The old turn is only a pattern from here on, so its test can be given each outcome. */
    float share = share_that_holds(test);
    IrNode *zero = ir_constant(graph, TYPE_INT, 0);
    set_test(test, (IrTest){IF_EQUAL, zero, zero});
    copy_side(graph, copier, plain, choice, share, merge);
    set_test(test, (IrTest){IF_NOT_EQUAL, zero, zero});
    copy_side(graph, copier, plain, choice, 1 - share, merge);

    for (IrNode *phi = old->first, *merged = merge->first; phi->operation == IR_PHI;
         phi = phi->next, merged = merged->next)
        phi->inputs[0] = merged;
    enter_old_header(graph, merge, old);
    keep_only_last_test(plain);
    return true;
}

bool unswitch_loops(IrGraph *graph)
{
    return copy_plain_loops(graph, unswitch);
}
