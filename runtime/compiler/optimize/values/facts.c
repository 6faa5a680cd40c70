/* runtime/compiler/optimize/values/facts.c: recording facts, and proving tests from them. */
#include "runtime/compiler/optimize/values/facts.h"

/* These keep the time for each question constant. */
#define FACTS_CONSULTED 10
#define RANGE_DEPTH 2
#define PROOF_STEPS 16

/* In place of a condition: `other` is a name of the same reference that knows more. */
#define IS_REFINED_BY (IF_BELOW_EQUAL + 1)

typedef struct Fact {
    struct Fact *older;
    IrBlock *block;
    IrNode *other;
    uint8_t condition;
    uint8_t height; /* Of the stack from here down, up to FACTS_CONSULTED. */
} Fact;

void facts_start(Facts *facts, IrGraph *graph)
{
    uint32_t capacity = graph->node_count + graph->node_count / 8 + 16;
    *facts = (Facts){graph, .stacks = scratch_array(&graph->tables, Fact *, capacity), .capacity = capacity};
}

static Fact *facts_about(Facts *facts, const IrNode *value)
{
    if (value->id >= facts->capacity)
        return NULL;
    Fact **top = &facts->stacks[value->id];
    while (*top != NULL && !ir_dominates((*top)->block, facts->block))
        *top = (*top)->older;
    return *top;
}

/* When a stack is full, a new fact hides the one on top. The oldest are often the most useful. */
static void record(Facts *facts, IrNode *value, unsigned condition, IrNode *other)
{
    if (ir_is_constant(value) || value->id >= facts->capacity)
        return;
    Fact *older = facts_about(facts, value), *fact = scratch_array(&facts->graph->tables, Fact, 1);
    if (older != NULL && older->height == FACTS_CONSULTED)
        older = older->older;
    *fact = (Fact){older, facts->block, other, (uint8_t)condition, older != NULL ? older->height + 1 : 1};
    facts->stacks[value->id] = fact;
}

/* The ASSUME joins the block only if it is used. */
static void record_nonnull(Facts *facts, IrNode *object, const Class *klass, uint8_t flags)
{
    IrNode *assume = ir_node_new(facts->graph, IR_ASSUME, TYPE_REFERENCE, 1, &object);
    assume->klass = klass;
    assume->flags = IR_NONNULL | flags;
    learn_from(assume, object);
    record(facts, ir_unrefined(object), IS_REFINED_BY, assume);
}

static void learn_test(Facts *facts, IrTest test)
{
    IrNode *left = ir_unrefined(test.left), *right = ir_unrefined(test.right);
    record(facts, left, test.condition, right);
    record(facts, right, ir_swapped(test.condition), left);
}

static void learn_from_branch(Facts *facts, IrTest test)
{
    IrNode *left = test.left;
    learn_test(facts, test);
    if (test.condition == IF_NOT_EQUAL && ir_is_null(test.right))
        record_nonnull(facts, left, NULL, 0);
    else if (test.condition == IF_NOT_EQUAL && left->operation == IR_INSTANCE_OF &&
             is_constant_of(test.right, 0))
        record_nonnull(facts, left->inputs[0], left->subject, 0);
}

void facts_enter(Facts *facts, IrBlock *block)
{
    facts->block = block;
    IrTest test;
    if (test_on_entry(block, &test))
        learn_from_branch(facts, test);
}

void facts_learn_from(Facts *facts, IrNode *node)
{
    if (node->operation == IR_CHECK)
        learn_test(facts, test_of(node));
    else if (node->operation == IR_CHECK_BOUNDS)
        learn_test(facts, (IrTest){IF_BELOW, node->inputs[0], node->inputs[1]});
    else if (node->type == TYPE_REFERENCE)
        record(facts, ir_unrefined(node), IS_REFINED_BY, node);
}

static void rely_on(Facts *facts, const Fact *fact)
{
    if (facts->deepest == NULL || fact->block->dominator_depth > facts->deepest->dominator_depth)
        facts->deepest = fact->block;
}

static Range narrowed(Range range, IrCondition condition, Range other)
{
    bool is_strict = condition == IF_LESS || condition == IF_GREATER || condition == IF_BELOW;
    switch (condition) {
    case IF_EQUAL:
        return (Range){MAX_OF(range.low, other.low), MIN_OF(range.high, other.high)};
    case IF_NOT_EQUAL:
        if (other.low != other.high || range.low >= range.high)
            return range;
        return (Range){range.low + (range.low == other.low), range.high - (range.high == other.low)};
    case IF_BELOW:
    case IF_BELOW_EQUAL:
        return other.low < 0 ? range
                             : (Range){MAX_OF(range.low, 0), MIN_OF(range.high, other.high - is_strict)};
    case IF_LESS:
    case IF_LESS_EQUAL:
        return other.high == INT64_MIN ? range
                                       : (Range){range.low, MIN_OF(range.high, other.high - is_strict)};
    case IF_GREATER:
    case IF_GREATER_EQUAL:
        return other.low == INT64_MAX ? range : (Range){MAX_OF(range.low, other.low + is_strict), range.high};
    default:
        return range;
    }
}

static Range range_here(Facts *facts, IrNode *value, unsigned depth)
{
    value = ir_unrefined(value);
    if (ir_is_constant(value))
        return (Range){value->bits, value->bits};
    Range range;
    if (depth > 0 && range_needs_inputs(value)) {
        Range a = range_here(facts, value->inputs[0], depth - 1);
        range = range_of_result(value, a,
                                value->input_count > 1 ? range_here(facts, value->inputs[1], depth - 1) : a);
    } else {
        range = range_of(value);
    }
    for (const Fact *fact = facts_about(facts, value); fact != NULL; fact = fact->older) {
        rely_on(facts, fact);
        range = narrowed(range, fact->condition,
                         depth > 0 ? range_here(facts, fact->other, 0) : range_of(fact->other));
    }
    return range;
}

Range facts_range(Facts *facts, IrNode *value)
{
    return range_here(facts, value, RANGE_DEPTH);
}

Verdict facts_decide(Facts *facts, IrTest test)
{
    IrNode *left = ir_unrefined(test.left), *right = ir_unrefined(test.right);
    unsigned possible = ~0U;
    for (const Fact *fact = facts_about(facts, left); fact != NULL; fact = fact->older) {
        if (fact->condition == IS_REFINED_BY) {
            if (ir_is_null(right) && is_nonnull(fact->other))
                return verdict_of(test.condition == IF_NOT_EQUAL);
        } else if (fact->other == right) {
            possible &= outcomes_of(fact->condition, left->type);
        }
    }
    Verdict verdict = verdict_among(possible, test);
    if (verdict != VERDICT_UNKNOWN || !type_is_integer(left->type))
        return verdict;
    return range_compare(test.condition, range_here(facts, left, 1), range_here(facts, right, 1));
}

static bool is_at_most(Facts *facts, IrNode *a, IrNode *b, int64_t slack);

static bool is_nonnegative(Facts *facts, IrNode *value)
{
    return range_here(facts, value, 1).low >= 0;
}

/* Bounds `a` by one of its own operands. */
static bool operand_is_at_most(Facts *facts, IrNode *a, IrNode *b, int64_t slack)
{
    if (a->operation < IR_ADD || a->operation > IR_MAX)
        return false;
    IrNode *x = a->inputs[0], *y = a->inputs[1];
    switch (a->operation) {
    case IR_ADD: /* Wrapping past the top only makes it smaller. */
        return ir_is_constant(y) && (y->bits >= 0 || range_here(facts, x, 1).low + y->bits >= INT32_MIN) &&
               is_at_most(facts, x, b, slack - y->bits);
    case IR_SUB:
    case IR_DIV:
        return is_nonnegative(facts, y) && is_nonnegative(facts, x) && is_at_most(facts, x, b, slack);
    case IR_SHR:
    case IR_USHR:
        return is_nonnegative(facts, x) && is_at_most(facts, x, b, slack);
    case IR_REM:
        return is_nonnegative(facts, y) && is_at_most(facts, y, b, slack + 1);
    case IR_AND:
        return (is_nonnegative(facts, x) && is_at_most(facts, x, b, slack)) ||
               (is_nonnegative(facts, y) && is_at_most(facts, y, b, slack));
    case IR_MIN:
        return is_at_most(facts, x, b, slack) || is_at_most(facts, y, b, slack);
    default:
        return false;
    }
}

/* Whether a <= b + slack for two ints, where that sum does not wrap. */
static bool is_at_most(Facts *facts, IrNode *a, IrNode *b, int64_t slack)
{
    a = ir_unrefined(a);
    b = ir_unrefined(b);
    if (a == b)
        return slack >= 0;
    if (--facts->steps < 0)
        return false;
    if (range_here(facts, a, 0).high <= range_here(facts, b, 0).low + slack)
        return true;
    for (const Fact *fact = facts_about(facts, a); fact != NULL; fact = fact->older) {
        bool is_strict =
            fact->condition == IF_LESS || (fact->condition == IF_BELOW && range_of(fact->other).low >= 0);
        if ((is_strict || fact->condition == IF_LESS_EQUAL || fact->condition == IF_EQUAL) &&
            is_at_most(facts, fact->other, b, slack + is_strict))
            return true;
    }
    return operand_is_at_most(facts, a, b, slack);
}

bool facts_prove(Facts *facts, IrTest test)
{
    Verdict verdict = facts_decide(facts, test);
    if (verdict != VERDICT_UNKNOWN || test.left->type != TYPE_INT || ir_is_constant(test.right))
        return verdict == VERDICT_TRUE;
    if (test.condition == IF_GREATER || test.condition == IF_GREATER_EQUAL)
        test = (IrTest){ir_swapped(test.condition), test.right, test.left};
    facts->steps = PROOF_STEPS;
    return (test.condition == IF_LESS || test.condition == IF_LESS_EQUAL) &&
           is_at_most(facts, test.left, test.right, test.condition == IF_LESS ? -1 : 0);
}

IrNode *facts_prove_bounds(Facts *facts, IrNode *check)
{
    IrNode *index = check->inputs[0], *length = check->inputs[1];
    facts->deepest = facts->graph->entry;
    facts->steps = PROOF_STEPS;
    Range range = facts_range(facts, index);
    if (range.low < 0 ||
        (range.high >= range_here(facts, length, 0).low && !is_at_most(facts, index, length, -1)))
        return NULL;

    /* The access may leave each loop that had no part in the proof. */
    IrNode *place = check;
    for (const IrLoop *loop = facts->block->loop; loop != NULL; loop = loop->outer) {
        if (ir_loop_contains(loop, facts->deepest) || !ir_is_invariant(loop, index) ||
            !ir_is_invariant(loop, length))
            break;
        place = loop->header->predecessors[0]->last;
    }
    return ir_emit(facts->graph, place, IR_ASSUME, TYPE_INT, index, NULL);
}

/* What the guard gives, now that `witness` has shown it to pass. */
static IrNode *in_place_of_guard(Facts *facts, IrNode *guard, const Fact *fact)
{
    IrNode *witness = fact->other;
    if (witness->block == NULL)
        ir_insert_before(ir_after_phis(fact->block), witness);
    if (knows_as_much(witness, guard))
        return witness;
    IrNode *assume = ir_emit(facts->graph, guard, IR_ASSUME, TYPE_REFERENCE, guard->inputs[0], witness);
    learn_from(assume, guard);
    facts_learn_from(facts, assume);
    return assume;
}

IrNode *facts_simplify_object_use(Facts *facts, IrNode *node)
{
    for (const Fact *fact = facts_about(facts, ir_unrefined(node->inputs[0])); fact != NULL;
         fact = fact->older) {
        IrNode *witness = fact->other;
        if (fact->condition != IS_REFINED_BY || (node->operation == IR_INSTANCE_OF && !is_nonnull(witness)))
            continue;
        IrNode *own = node->inputs[0];
        node->inputs[0] = witness;
        IrNode *answer = simplify_object_use(facts->graph, node);
        node->inputs[0] = own;
        if (answer == witness || (witness->operation == node->operation && witness->subject == node->subject))
            return in_place_of_guard(facts, node, fact);
        if (answer != node)
            return answer;
    }
    return node;
}
