/* runtime/compiler/optimize/loops/hoist.c: moving what is the same on every turn out of each loop.
 *
 * Inner loops come first, so a node may leave several. A guard moves on a guess: it may fail where the loop
 * would never have reached it. The loop is then compiled again without `may_speculate`. */
#include "runtime/compiler/optimize/effects.h"
#include "runtime/compiler/optimize/loops/loops.h"

/* A value is worth a register through the loop if it is needed on this share of the turns. */
#define LEAST_USE_SHARE 0.2F
#define LEAST_GUARD_SHARE 0.9F

static void resume_at_entry(Hoisting *hoisting, IrNode *guard)
{
    if (hoisting->entry_state == NULL)
        hoisting->entry_state = state_on_entry(hoisting->graph, hoisting->loop->header);
    guard->state = hoisting->entry_state;
    guard->flags &= ~IR_WAS_BRANCH;
}

void guard_loop_entry(Hoisting *hoisting, IrNode *guard)
{
    resume_at_entry(hoisting, guard);
    guard->origin = ir_after_phis(hoisting->loop->header)->origin;
    guard->flags |= IR_HOISTED;
}

static bool has_invariant_inputs(const IrLoop *loop, IrNode *node)
{
    bool are_invariant = true;
    for (unsigned index = 0; index < node->input_count; index++) {
        node->inputs[index] = ir_resolved(node->inputs[index]);
        are_invariant &= ir_is_invariant(loop, node->inputs[index]);
    }
    return are_invariant;
}

static bool hoist_from_block(Hoisting *hoisting, IrBlock *block, Effects effects)
{
    const IrLoop *loop = hoisting->loop;
    float entries = hoisting->place->block->frequency, turns = loop->header->frequency - entries;
    bool is_certain = runs_every_turn(loop, block);
    if (block->frequency < entries || (!is_certain && block->frequency < LEAST_USE_SHARE * turns))
        return false;
    bool moves_guards =
        loop->header->may_speculate && (is_certain || block->frequency >= LEAST_GUARD_SHARE * turns);

    bool changed = false;
    for (IrNode *node = ir_after_phis(block), *next; node != NULL; node = next) {
        next = node->next;
        bool is_guard = ir_has(node, IR_GUARD);
        if (has_invariant_inputs(loop, node) &&
            (is_guard ? moves_guards || block == loop->header
                      : is_movable(node) || is_constant_load(node) ||
                            (is_plain_load(node) && (load_dependence(node) & effects) == 0))) {
            ir_unlink(node);
            ir_insert_before(hoisting->place, node);
            if (is_guard && block == loop->header) /* It would have run anyway, so this is no guess. */
                resume_at_entry(hoisting, node);
            else if (is_guard)
                guard_loop_entry(hoisting, node);
            changed = true;
        } else if (is_certain && (hoisting->counter.test == NULL || hoisting->test_is_ahead) &&
                   is_counter_test(loop, node, &hoisting->counter)) {
            hoisting->test_is_ahead = false;
            hoisting->has_bounds = VERDICT_UNKNOWN;
        } else if (is_guard && moves_guards && hoisting->counter.test != NULL) {
            changed |= predicate_guard(hoisting, node);
        }
    }
    return changed;
}

bool hoist_from_loops(IrGraph *graph)
{
    Effects *effects = scratch_array(&graph->tables, Effects, graph->block_count); /* By header. */
    bool changed = false;
    for (uint32_t index = graph->block_count; index-- > 0;) {
        const IrBlock *block = graph->blocks[index];
        const IrLoop *loop = block->loop;
        for (const IrNode *node = block->first; loop != NULL && node != NULL; node = node->next)
            effects[loop->header->index] |= effects_of(node);
        if (!ir_is_loop_header(block))
            continue;
        if (loop->outer != NULL)
            effects[loop->outer->header->index] |= effects[index];

        Hoisting hoisting = {graph, loop, block->predecessors[0]->last, .has_bounds = VERDICT_UNKNOWN};
        hoisting.test_is_ahead =
            find_counter(loop, &hoisting.counter) && ir_is_constant(hoisting.counter.step);
        if (!hoisting.test_is_ahead)
            hoisting.counter.test = NULL;
        for (uint32_t member = index; member < loop->end; member++) {
            if (graph->blocks[member]->loop == loop)
                changed |= hoist_from_block(&hoisting, graph->blocks[member], effects[index]);
        }
    }
    if (changed)
        ir_resolve_all(graph);
    return changed;
}
