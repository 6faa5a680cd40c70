/* runtime/compiler/optimize/values/numbering.c: one walk down the dominator tree that simplifies each node,
 * replaces it by an equal one above it, and drops the guards, branches and loads whose outcome is known. */
#include "runtime/compiler/optimize/values/facts.h"
#include "runtime/compiler/optimize/values/loads.h"

typedef struct Numbered {
    IrNode *node;
    struct Numbered *older;
} Numbered;

typedef struct Numbering {
    IrGraph *graph;
    Facts facts;
    Loads loads;
    Numbered **buckets; /* Each is a stack, like the facts. */
    uint32_t bucket_mask;
    uint16_t *nonnegative_inputs; /* By phi: how many have been proved so. */
    uint32_t old_node_count;
    bool changed, cut_edges;
} Numbering;

/* Arithmetic keeps to the very name, since that may be all that pins an access which uses the result. */
static IrNode *key_input(const IrNode *node, unsigned index)
{
    bool is_arithmetic = node->operation >= IR_ADD && node->operation <= IR_SELECT;
    return is_arithmetic ? node->inputs[index] : ir_unrefined(node->inputs[index]);
}

static bool are_equal(const IrNode *a, const IrNode *b)
{
    if (a->operation != b->operation || a->type != b->type || a->detail != b->detail || a->bits != b->bits ||
        a->subject_address != b->subject_address || a->input_count != b->input_count)
        return false;
    if (ir_has(a, IR_COMMUTES) && a->inputs[0] == b->inputs[1] && a->inputs[1] == b->inputs[0])
        return true;
    for (unsigned index = 0; index < a->input_count; index++) {
        if (key_input(a, index) != key_input(b, index))
            return false;
    }
    return knows_as_much(a, b);
}

/* Returns an equal node that dominates this one, or NULL and the place for it. */
static IrNode *find_equal(Numbering *numbering, const IrNode *node, Numbered ***bucket)
{
    uint32_t hash = node->operation + (uint32_t)node->bits;
    for (unsigned index = 0; index < node->input_count; index++) {
        uint32_t id = key_input(node, index)->id;
        hash += id * (id + 0x9e3779b9U);
    }
    *bucket = &numbering->buckets[(hash ^ hash >> 15) & numbering->bucket_mask];
    while (**bucket != NULL && !ir_dominates((**bucket)->node->block, node->block))
        **bucket = (**bucket)->older;
    for (const Numbered *entry = **bucket; entry != NULL; entry = entry->older) {
        if (are_equal(entry->node, node))
            return entry->node;
    }
    return NULL;
}

/* hash & (length - 1) is in bounds unless the array is empty, and that check does not depend on the hash. */
static bool is_masked_by_length(const IrNode *check)
{
    const IrNode *index = check->inputs[0];
    for (unsigned side = 0; index->operation == IR_AND && side < 2; side++) {
        const IrNode *mask = index->inputs[side];
        if (mask->operation == IR_ADD && mask->inputs[0] == check->inputs[1] &&
            is_constant_of(mask->inputs[1], -1))
            return true;
    }
    return false;
}

static IrNode *best_value(Numbering *numbering, IrNode *node);

static IrNode *check_bounds_with_facts(Numbering *numbering, IrNode *check)
{
    IrGraph *graph = numbering->graph;
    IrNode *proved = facts_prove_bounds(&numbering->facts, check);
    if (proved != NULL || !is_masked_by_length(check))
        return proved != NULL ? proved : check;
    IrNode *not_empty = ir_node_copy(graph, check);
    not_empty->inputs[0] = ir_constant(graph, TYPE_INT, 0);
    ir_insert_before(check, not_empty);
    IrNode *witness = best_value(numbering, not_empty);
    if (witness != not_empty)
        ir_unlink(not_empty);
    return ir_emit(graph, check, IR_ASSUME, TYPE_INT, check->inputs[0], witness);
}

/* Without a sign to mind, dividing by a power of two is a shift, and the remainder a mask. */
static IrNode *divide_with_facts(Numbering *numbering, IrNode *node)
{
    int64_t divisor = node->inputs[1]->bits;
    if (!type_is_integer(node->type) || !ir_is_constant(node->inputs[1]) || !is_power_of_two(divisor) ||
        facts_range(&numbering->facts, node->inputs[0]).low < 0)
        return node;
    bool is_quotient = node->operation == IR_DIV;
    node->operation = is_quotient ? IR_SHR : IR_AND;
    node->inputs[1] = is_quotient
                          ? ir_constant(numbering->graph, TYPE_INT, __builtin_ctzll((uint64_t)divisor))
                          : ir_constant(numbering->graph, node->type, divisor - 1);
    return node;
}

/* Like ir_simplify(), with what is known at this place. */
static IrNode *simplify_with_facts(Numbering *numbering, IrNode *node)
{
    switch (node->operation) {
    case IR_DIV:
    case IR_REM:
        return divide_with_facts(numbering, node);
    case IR_CHECK:
        return facts_prove(&numbering->facts, test_of(node)) ? NULL : node;
    case IR_CHECK_BOUNDS:
        return check_bounds_with_facts(numbering, node);
    case IR_CLASS_INDEX ... IR_INSTANCE_OF:
    case IR_CHECK_NULL:
    case IR_CHECK_CLASS ... IR_CHECK_STORE:
        return facts_simplify_object_use(&numbering->facts, node);
    default:
        return node;
    }
}

/* For a node whose value depends on its inputs alone, or a guard. */
static IrNode *best_value(Numbering *numbering, IrNode *node)
{
    Numbered **bucket = NULL;
    IrNode *value = ir_simplify(numbering->graph, node);
    if (value == node && (value = find_equal(numbering, node, &bucket)) == NULL)
        value = simplify_with_facts(numbering, node);
    if (value != node)
        return value != NULL ? value : no_guard(numbering->graph);

    Numbered *entry = scratch_array(&numbering->graph->tables, Numbered, 1);
    *entry = (Numbered){node, *bucket};
    *bucket = entry;
    if (ir_has(node, IR_GUARD))
        facts_learn_from(&numbering->facts, node);
    return node;
}

/* One that tells nothing about a reference is there to pin it. */
static IrNode *visit_assume(Numbering *numbering, IrNode *node)
{
    if (node->type != TYPE_REFERENCE || (node->klass == NULL && !is_nonnull(node)))
        return node;
    if (knows_as_much(node->inputs[0], node))
        return node->inputs[0];
    facts_learn_from(&numbering->facts, node);
    return node;
}

static void keep_only(Numbering *numbering, IrBlock *block, uint32_t successor)
{
    ir_keep_only_successor(block, successor);
    numbering->changed = numbering->cut_edges = true;
}

static void visit_branch(Numbering *numbering, IrNode *branch)
{
    IrTest test = test_of(branch);
    Verdict verdict = ir_simplify_test(numbering->graph, &test);
    if (verdict == VERDICT_UNKNOWN)
        verdict = facts_decide(&numbering->facts, test);
    set_test(branch, test);
    if (verdict != VERDICT_UNKNOWN)
        keep_only(numbering, branch->block, verdict == VERDICT_FALSE);
}

static void visit_switch(Numbering *numbering, IrNode *node)
{
    if (!ir_is_constant(node->inputs[0]))
        return;
    uint32_t successor = 0;
    for (uint32_t index = 0; index < node->cases->count; index++) {
        if (node->cases->cases[index].key == node->inputs[0]->bits)
            successor = node->cases->cases[index].successor;
    }
    keep_only(numbering, node->block, successor);
}

/* Whether a remainder by a power of two is zero does not depend on the sign. */
static void mask_tested_remainder(IrGraph *graph, IrNode *test)
{
    const IrNode *left = test->inputs[0];
    if (test->detail <= IF_NOT_EQUAL && is_constant_of(test->inputs[1], 0) &&
        has_constant_operand(left, IR_REM) && is_power_of_two(left->inputs[1]->bits))
        test->inputs[0] = ir_emit(graph, test, IR_AND, left->type, left->inputs[0],
                                  ir_constant(graph, left->type, left->inputs[1]->bits - 1));
}

static IrNode *visit_node(Numbering *numbering, IrNode *node)
{
    for (unsigned index = 0; index < node->input_count; index++)
        node->inputs[index] = ir_resolved(node->inputs[index]);
    if (node->operation == IR_BRANCH || node->operation == IR_CHECK || node->operation == IR_SELECT)
        mask_tested_remainder(numbering->graph, node);
    if (ir_has(node, IR_REFINES) && node->type == TYPE_REFERENCE && node->operation != IR_ASSUME)
        learn_from(node, node->inputs[0]);
    if (ir_has(node, IR_PURE | IR_GUARD) || is_constant_load(node))
        return best_value(numbering, node);
    if (is_plain_load(node))
        return loads_find_value(&numbering->loads, node);

    if (is_heap_store(node))
        loads_note_store(&numbering->loads, node);
    else if (node->operation == IR_ASSUME)
        return visit_assume(numbering, node);
    else if (node->operation == IR_KEEP_ALIVE && ir_is_constant(node->inputs[0]))
        return no_guard(numbering->graph);
    else if (node->operation == IR_BRANCH)
        visit_branch(numbering, node);
    else if (node->operation == IR_SWITCH)
        visit_switch(numbering, node);
    else if (node->operation == IR_WATCH_READ || node->operation == IR_WATCH_WRITE)
        return loads_is_watched(&numbering->loads, node) ? no_guard(numbering->graph) : node;
    return node;
}

/* At the end of a way into `merge`. For a loop this is the step of an induction, so it may suppose that the
 * phi was not negative in this turn. */
static void prove_phis_nonnegative(Numbering *numbering, const IrBlock *way, IrBlock *merge)
{
    uint32_t edge = ir_predecessor_index(merge, way);
    for (IrNode *phi = merge->first; phi->operation == IR_PHI; phi = phi->next) {
        if (!type_is_integer(phi->type) || (phi->flags & IR_NONNEGATIVE) != 0 ||
            phi->id >= numbering->old_node_count)
            continue;
        phi->flags |= IR_NONNEGATIVE;
        bool holds = facts_range(&numbering->facts, ir_resolved(phi->inputs[edge])).low >= 0;
        if (!holds || ++numbering->nonnegative_inputs[phi->id] < phi->input_count)
            phi->flags &= ~IR_NONNEGATIVE;
    }
}

static void note_boolean_phis(IrBlock *block)
{
    for (IrNode *phi = block->first; phi->operation == IR_PHI; phi = phi->next) {
        bool is_boolean = phi->type == TYPE_INT;
        for (unsigned index = 0; is_boolean && index < phi->input_count; index++)
            is_boolean = range_within(range_of(phi->inputs[index]), range_of_type(TYPE_BOOLEAN));
        if (is_boolean)
            phi->detail = TYPE_BOOLEAN;
    }
}

static void visit_block(Numbering *numbering, IrBlock *block)
{
    bool is_cut_off = block->predecessor_count == 0 || block->predecessors[0]->index >= block->index;
    if (is_cut_off && block != numbering->graph->entry) {
        for (; block->successor_count > 0; block->successor_count--) {
            IrBlock *successor = block->successors[block->successor_count - 1];
            ir_remove_predecessor(successor, ir_predecessor_index(successor, block));
        }
        return;
    }
    numbering->changed |= remove_phis_of(numbering->graph, block);
    note_boolean_phis(block);
    facts_enter(&numbering->facts, block);
    for (IrNode *node = ir_after_phis(block); node != NULL; node = node->next) {
        IrNode *value = visit_node(numbering, node);
        if (value != node) {
            ir_replace(node, value);
            numbering->changed = true;
        }
    }
    if (block->successor_count == 1)
        prove_phis_nonnegative(numbering, block, block->successors[0]);
}

bool number_values(IrGraph *graph)
{
    uint32_t bucket_count = 1U << (32 - __builtin_clz(graph->node_count / 4 + 8));
    Numbering numbering = {
        .graph = graph,
        .buckets = scratch_array(&graph->tables, Numbered *, bucket_count),
        .bucket_mask = bucket_count - 1,
        .nonnegative_inputs = scratch_array(&graph->tables, uint16_t, graph->node_count),
        .old_node_count = graph->node_count,
    };
    facts_start(&numbering.facts, graph);
    loads_start(&numbering.loads, graph);

    IrBlock **by_rank = scratch_array(&graph->tables, IrBlock *, graph->block_count);
    for (uint32_t index = 0; index < graph->block_count; index++)
        by_rank[graph->blocks[index]->dominator_rank] = graph->blocks[index];
    for (uint32_t rank = 0; rank < graph->block_count; rank++)
        visit_block(&numbering, by_rank[rank]);

    numbering.changed |= loads_finish(&numbering.loads);
    if (numbering.cut_edges)
        ir_order_blocks(graph);
    return clean_up(graph) || numbering.changed;
}
