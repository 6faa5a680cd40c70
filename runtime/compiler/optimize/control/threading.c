/* runtime/compiler/optimize/control/threading.c: taking a way into a merge straight to where it would branch.
 *
 * An inlined method that returns a boolean, or null for "not found", leaves a merge that does nothing but
 * test a phi. A search loop leaves one that tests again why it ended. When a way in decides that test, it
 * goes to the outcome itself. The merge's phis then have a new definition in each outcome, so their uses are
 * renamed afterwards, with more phis where the outcomes meet. */
#include "runtime/compiler/optimize/passes.h"

#define BRANCHES_RECALLED 6

/* A phi of a bypassed merge. */
typedef struct Variable {
    IrNode *original;
    IrBlock *merge;
    IrNode *at_outcome[2];
    struct Join {
        IrNode *phi;
        struct Join *next;
    } * joins;
} Variable;

typedef struct Threading {
    IrGraph *graph;
    Variable **variables; /* By node. NULL until there is one. */
    uint32_t old_node_count;
    IrBlock *block;      /* The one whose uses are being renamed. */
    uint32_t clean_mark; /* Of the states that name no variable. */
} Threading;

static IrNode *along(IrNode *value, const IrBlock *merge, uint32_t edge)
{
    return value->operation == IR_PHI && value->block == merge ? value->inputs[edge] : value;
}

/* What the last few branches before the end of `way` say about the test. */
static Verdict verdict_of_branches(IrTest test, const IrBlock *way, const IrBlock *merge)
{
    const IrNode *left = ir_underlying(test.left), *right = ir_underlying(test.right);
    unsigned possible = ~0U;
    for (unsigned step = 0; step < BRANCHES_RECALLED && way != NULL && way != merge->dominator; step++) {
        IrTest earlier;
        if (test_on_entry(way, &earlier) && ir_underlying(earlier.left) == left &&
            ir_underlying(earlier.right) == right)
            possible &= outcomes_of(earlier.condition, left->type);
        way = way->predecessor_count == 1 ? way->predecessors[0] : NULL;
    }
    return verdict_among(possible, test);
}

static Verdict verdict_along(IrGraph *graph, const IrNode *node, uint32_t edge)
{
    const IrBlock *merge = node->block;
    IrTest test = {node->detail, along(node->inputs[0], merge, edge), along(node->inputs[1], merge, edge)};
    Verdict verdict = ir_simplify_test(graph, &test);
    return verdict != VERDICT_UNKNOWN ? verdict : verdict_of_branches(test, merge->predecessors[edge], merge);
}

static bool begins_with_test(const IrBlock *block)
{
    const IrNode *node = ir_after_phis(block);
    return (node->operation == IR_BRANCH || node->operation == IR_CHECK) && !ir_is_loop_header(block);
}

static void redirect(IrGraph *graph, IrBlock *way, IrBlock *to)
{
    way->successor_count = 0;
    ir_add_edge(graph, way, to);
}

/* A way into the merge that is just a merge itself hands over its own ways. Since it does not dominate the
 * outer one, only that one's phis use its phis. */
static bool flatten_inner_merges(IrGraph *graph, IrBlock *merge)
{
    bool changed = false;
    for (uint32_t edge = 0; edge < merge->predecessor_count && merge->predecessor_count > 1;) {
        IrBlock *inner = merge->predecessors[edge];
        if (inner->predecessor_count < 2 || ir_after_phis(inner) != inner->last) {
            edge++;
            continue;
        }
        for (uint32_t way = 0; way < inner->predecessor_count; way++) {
            redirect(graph, inner->predecessors[way], merge);
            for (IrNode *phi = merge->first; phi->operation == IR_PHI; phi = phi->next)
                ir_add_input(graph, phi, along(phi->inputs[edge], inner, way));
        }
        ir_remove_predecessor(merge, edge);
        changed = true;
    }
    return changed;
}

static void turn_into_branch(IrGraph *graph, IrNode *check)
{
    IrBlock *block = check->block, *rest = ir_split_block(graph, check->next),
            *failure = ir_block_new(graph, 0);
    ir_emit_test(graph, check, IR_BRANCH, check->detail, check->inputs[0], check->inputs[1]);
    ir_replace(check, no_guard(graph));
    IrNode *deoptimize = ir_node_new(graph, IR_DEOPTIMIZE, TYPE_VOID, 0, NULL);
    deoptimize->origin = check->origin;
    deoptimize->flags = check->flags;
    deoptimize->state = check->state;
    ir_append(failure, deoptimize);
    ir_add_edge(graph, block, rest);
    ir_add_edge(graph, block, failure);
}

static void define_variables(Threading *threading, IrBlock *merge, IrBlock *const outcomes[2])
{
    IrGraph *graph = threading->graph;
    if (threading->variables == NULL)
        threading->variables = scratch_array(&graph->tables, Variable *, threading->old_node_count);
    for (IrNode *phi = merge->first; phi->operation == IR_PHI; phi = phi->next) {
        Variable *variable = threading->variables[phi->id] = scratch_array(&graph->tables, Variable, 1);
        *variable = (Variable){.original = phi, .merge = merge};
        for (unsigned side = 0; side < 2; side++) {
            variable->at_outcome[side] = ir_node_copy(graph, phi);
            variable->at_outcome[side]->input_count = 1;
            variable->at_outcome[side]->inputs[0] = phi;
            ir_prepend(outcomes[side], variable->at_outcome[side]);
        }
    }
}

static bool bypass(Threading *threading, IrBlock *merge)
{
    IrGraph *graph = threading->graph;
    IrNode *test = ir_after_phis(merge);
    uint32_t edge = 0;
    while (edge < merge->predecessor_count && verdict_along(graph, test, edge) == VERDICT_UNKNOWN)
        edge++;
    if (edge == merge->predecessor_count)
        return false;
    if (test->operation == IR_CHECK)
        turn_into_branch(graph, test);

    /* The merge keeps edges of its own, so that none becomes critical. */
    IrBlock *outcomes[2], *edges[2];
    for (unsigned side = 0; side < 2; side++) {
        outcomes[side] = ir_split_edge(graph, merge, side);
        edges[side] = ir_split_edge(graph, merge, side);
    }
    define_variables(threading, merge, outcomes);
    for (edge = merge->predecessor_count; edge-- > 0;) {
        Verdict verdict = verdict_along(graph, merge->last, edge);
        if (verdict == VERDICT_UNKNOWN)
            continue;
        unsigned side = verdict == VERDICT_FALSE;
        IrBlock *way = merge->predecessors[edge];
        for (IrNode *phi = merge->first; phi->operation == IR_PHI; phi = phi->next)
            ir_add_input(graph, threading->variables[phi->id]->at_outcome[side], phi->inputs[edge]);
        redirect(graph, way, outcomes[side]);
        ir_remove_predecessor(merge, edge);
        merge->frequency = MAX_OF(merge->frequency - way->frequency, merge->frequency / 100);
        edges[side]->frequency =
            MAX_OF(edges[side]->frequency - way->frequency, edges[side]->frequency / 100);
    }
    return true;
}

static IrNode *name_in(IrGraph *graph, Variable *variable, IrBlock *block);

static IrNode *join_names(IrGraph *graph, Variable *variable, IrBlock *block)
{
    for (const struct Join *join = variable->joins; join != NULL; join = join->next) {
        if (join->phi->block == block)
            return join->phi;
    }
    IrNode *phi = ir_phi_new(graph, block, variable->original->type);
    phi->klass = variable->original->klass;
    phi->flags = variable->original->flags;
    for (uint32_t edge = 0; edge < block->predecessor_count; edge++)
        phi->inputs[edge] = name_in(graph, variable, block->predecessors[edge]);
    struct Join *join = scratch_array(&graph->tables, struct Join, 1);
    *join = (struct Join){phi, variable->joins};
    variable->joins = join;
    return phi;
}

/* The name that a variable has throughout a block. The outcomes meet only in blocks whose dominator is above
 * both. */
static IrNode *name_in(IrGraph *graph, Variable *variable, IrBlock *block)
{
    const IrBlock *first = variable->at_outcome[0]->block, *second = variable->at_outcome[1]->block;
    if (ir_dominates(first, block) || ir_dominates(second, block))
        return variable->at_outcome[!ir_dominates(first, block)];
    for (; block != variable->merge; block = block->dominator) {
        if (block->predecessor_count > 1 && ir_dominates(block->dominator, first) &&
            ir_dominates(block->dominator, second))
            return join_names(graph, variable, block);
    }
    return variable->original;
}

static Variable *variable_of(const Threading *threading, const IrNode *value)
{
    return value != NULL && value->id < threading->old_node_count ? threading->variables[value->id] : NULL;
}

static IrNode *rename_variable(IrNode *value, void *context)
{
    Threading *threading = context;
    Variable *variable = variable_of(threading, value);
    return variable != NULL ? name_in(threading->graph, variable, threading->block) : value;
}

static bool may_name_variable(const Threading *threading, FrameState *state)
{
    if (state == NULL || state->mark == threading->clean_mark)
        return false;
    for (uint32_t index = 0; index < ir_state_size(state); index++) {
        if (variable_of(threading, state->values[index]) != NULL)
            return true;
    }
    if (state->snapshots != NULL || may_name_variable(threading, state->caller))
        return true;
    state->mark = threading->clean_mark;
    return false;
}

static void rename_uses(Threading *threading, IrBlock *block)
{
    FrameState *old_state = NULL, *new_state = NULL;
    for (IrNode *node = block->first; node != NULL; node = node->next) {
        for (unsigned index = 0; index < node->input_count; index++) {
            threading->block = node->operation == IR_PHI ? block->predecessors[index] : block;
            node->inputs[index] = rename_variable(ir_resolved(node->inputs[index]), threading);
        }
        if (node->state != old_state && may_name_variable(threading, node->state)) {
            threading->block = block;
            old_state = node->state;
            new_state = ir_state_renamed(threading->graph, old_state, rename_variable, threading);
        }
        if (node->state == old_state)
            node->state = new_state;
    }
}

bool thread_jumps(IrGraph *graph)
{
    Threading threading = {.graph = graph, .old_node_count = graph->node_count};
    bool flattened = false, changed = false;
    for (uint32_t index = 1; index < graph->block_count; index++) {
        IrBlock *block = graph->blocks[index];
        if (block->predecessor_count > 1 && begins_with_test(block)) {
            flattened |= flatten_inner_merges(graph, block);
            changed |= bypass(&threading, block);
        }
    }
    if (changed || flattened)
        ir_order_blocks(graph);
    threading.clean_mark = ++graph->state_marks;
    for (uint32_t index = 1; threading.variables != NULL && index < graph->block_count; index++)
        rename_uses(&threading, graph->blocks[index]);
    return changed;
}
