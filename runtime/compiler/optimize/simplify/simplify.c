/* runtime/compiler/optimize/simplify/simplify.c: simplifying tests, and choosing the rules for a node. */
#include "runtime/compiler/optimize/simplify/simplify.h"

static bool is_equality(IrCondition condition)
{
    return condition == IF_EQUAL || condition == IF_NOT_EQUAL;
}

unsigned outcomes_of(IrCondition condition, JavaType type)
{
    /* Equal, then less and greater, each below and above without sign. */
    static const uint8_t of_integers[] = {0x01, 0x1e, 0x06, 0x19, 0x18, 0x07, 0x0a, 0x15, 0x14, 0x0b};
    /* Equal, less, greater and unordered. */
    static const uint8_t of_reals[] = {0x1, 0xe, 0x2, 0x5, 0x4, 0x3, 0xa, 0xd, 0xc, 0xb};
    return type_is_real(type) ? of_reals[condition] : of_integers[condition];
}

Verdict verdict_among(unsigned possible, IrTest test)
{
    unsigned passing = outcomes_of(test.condition, test.left->type);
    return (possible & passing) == 0    ? VERDICT_FALSE
           : (possible & ~passing) == 0 ? VERDICT_TRUE
                                        : VERDICT_UNKNOWN;
}

bool test_on_entry(const IrBlock *block, IrTest *test)
{
    if (block->predecessor_count != 1 || block->predecessors[0]->last->operation != IR_BRANCH)
        return false;
    const IrBlock *from = block->predecessors[0];
    *test = test_of(from->last);
    if (from->successors[0] != block)
        test->condition = ir_negated(test->condition, test->left->type);
    return true;
}

static Verdict decide_references(const IrTest *test)
{
    IrNode *a = test->left, *b = test->right;
    if (ir_unrefined(a) == ir_unrefined(b))
        return verdict_of(test->condition == IF_EQUAL);
    bool differ =
        ir_is_null(b) ? is_nonnull(a) : (is_nonnull(a) || is_nonnull(b)) && are_distinct_objects(a, b);
    return differ ? verdict_of(test->condition == IF_NOT_EQUAL) : VERDICT_UNKNOWN;
}

/* A COMPARE against a constant is a test of its own operands, chosen by which of its results pass. */
static bool look_through_compare(IrGraph *graph, IrTest *test)
{
    static const IrCondition by_results[] = {
        [1] = IF_LESS,    [2] = IF_EQUAL,     [3] = IF_LESS_EQUAL,
        [4] = IF_GREATER, [5] = IF_NOT_EQUAL, [6] = IF_GREATER_EQUAL,
    };
    const IrNode *compare = test->left;
    unsigned passing = 0;
    for (int result = -1; result <= 1; result++)
        passing |= fold_test(test->condition, ir_constant(graph, TYPE_INT, result), test->right)
                   << (result + 1);
    if (passing == 0 || passing == 7)
        return false;
    IrCondition condition = by_results[passing];
    if (type_is_real(compare->inputs[0]->type)) {
        bool passes_unordered = (passing >> (compare->bits + 1) & 1) != 0;
        if (is_equality(condition) && passes_unordered != (condition == IF_NOT_EQUAL))
            return false;
        if (!is_equality(condition) && passes_unordered)
            condition += IF_BELOW - IF_LESS;
    }
    *test = (IrTest){condition, compare->inputs[0], compare->inputs[1]};
    return true;
}

static bool look_through_select(IrTest *test)
{
    const IrNode *select = test->left, *yes = select->inputs[2], *no = select->inputs[3];
    if (!ir_is_constant(yes) || !ir_is_constant(no))
        return false;
    bool yes_passes = fold_test(test->condition, yes, test->right);
    if (yes_passes == fold_test(test->condition, no, test->right))
        return false;
    *test = test_of(select);
    if (!yes_passes)
        test->condition = ir_negated(test->condition, test->left->type);
    return true;
}

/* Returns the int that a long was widened from, or NULL. */
static IrNode *narrower(IrGraph *graph, const IrNode *value)
{
    if (ir_is_constant(value))
        return value->bits == (int32_t)value->bits ? ir_constant(graph, TYPE_INT, value->bits) : NULL;
    return value->operation == IR_CONVERT && value->inputs[0]->type == TYPE_INT ? value->inputs[0] : NULL;
}

/* Returns x for x + MIN_VALUE, which is how the library compares without sign; or NULL. */
static IrNode *unbiased(IrGraph *graph, const IrNode *value)
{
    int64_t bias = range_of_type(value->type).low;
    if (ir_is_constant(value))
        return ir_constant(graph, value->type, value->bits ^ bias);
    return value->operation == IR_ADD && is_constant_of(value->inputs[1], bias) ? value->inputs[0] : NULL;
}

/* Returns whether it changed the test. */
static bool look_through_operands(IrGraph *graph, IrTest *test)
{
    IrNode *a = test->left, *b = test->right, *inner_a, *inner_b;
    if (a->operation == IR_COMPARE)
        return ir_is_constant(b) && look_through_compare(graph, test);
    if (a->operation == IR_SELECT)
        return ir_is_constant(b) && look_through_select(test);
    if (a->type == TYPE_LONG && (inner_a = narrower(graph, a)) != NULL &&
        (inner_b = narrower(graph, b)) != NULL) {
        *test = (IrTest){test->condition, inner_a, inner_b};
        return true;
    }
    if (is_equality(test->condition)) {
        if (is_constant_of(b, 0) && (a->operation == IR_SUB || a->operation == IR_XOR)) {
            *test = (IrTest){test->condition, a->inputs[0], a->inputs[1]};
            return true;
        }
        if (!is_constant_of(b, 1) || !range_within(range_of(a), (Range){0, 1}))
            return false;
        *test = (IrTest){ir_negated(test->condition, a->type), a, ir_constant(graph, a->type, 0)};
        return true;
    }
    if (test->condition >= IF_BELOW || (inner_a = unbiased(graph, a)) == NULL ||
        (inner_b = unbiased(graph, b)) == NULL)
        return false;
    *test = (IrTest){test->condition + (IF_BELOW - IF_LESS), inner_a, inner_b};
    return true;
}

Verdict ir_simplify_test(IrGraph *graph, IrTest *test)
{
    do {
        if (ir_is_constant(test->left)) {
            if (ir_is_constant(test->right))
                return verdict_of(fold_test(test->condition, test->left, test->right));
            *test = (IrTest){ir_swapped(test->condition), test->right, test->left};
        }
        if (test->left->type == TYPE_REFERENCE)
            return decide_references(test);
        if (type_is_real(test->left->type))
            return VERDICT_UNKNOWN;
    } while (look_through_operands(graph, test));

    if (ir_unrefined(test->left) == ir_unrefined(test->right))
        return range_compare(test->condition, (Range){1, 1}, (Range){1, 1});
    return range_compare(test->condition, range_of(test->left), range_of(test->right));
}

static IrNode *simplify_select(IrGraph *graph, IrNode *node)
{
    IrTest test = test_of(node);
    Verdict verdict = ir_simplify_test(graph, &test);
    IrNode *yes = node->inputs[2], *no = node->inputs[3];
    if (verdict != VERDICT_UNKNOWN || yes == no) {
        IrNode *chosen = verdict == VERDICT_FALSE ? no : yes;
        return knows_as_much(chosen, node) ? chosen : node;
    }
    set_test(node, test);
    if (!type_is_integer(node->type) || test.left->type != node->type)
        return node;

    if (test.condition == IF_EQUAL) {
        yes = node->inputs[3];
        no = node->inputs[2];
    }
    if (is_equality(test.condition)) {
        bool is_boolean = is_constant_of(test.right, 0) && is_constant_of(no, 0) && is_constant_of(yes, 1);
        return is_boolean && range_within(range_of(test.left), (Range){0, 1}) ? test.left : node;
    }
    bool takes_left = yes == test.left && no == test.right;
    if (test.condition >= IF_BELOW || !(takes_left || (yes == test.right && no == test.left)))
        return node;
    bool left_is_less = test.condition == IF_LESS || test.condition == IF_LESS_EQUAL;
    node->operation = left_is_less == takes_left ? IR_MIN : IR_MAX;
    node->input_count = 2;
    node->detail = 0;
    return node;
}

static IrNode *simplify_check(IrGraph *graph, IrNode *node)
{
    IrTest test = test_of(node);
    Verdict verdict = ir_simplify_test(graph, &test);
    if (verdict == VERDICT_UNKNOWN)
        set_test(node, test);
    return verdict == VERDICT_TRUE ? NULL : node;
}

static IrNode *simplify_bounds(IrNode *node)
{
    IrNode *index = node->inputs[0], *length = node->inputs[1];
    if (index->operation == IR_CHECK_BOUNDS && index->inputs[1] == length)
        return index;
    return range_within(range_of(index), (Range){0, range_of(length).low - 1}) ? index : node;
}

IrNode *ir_simplify(IrGraph *graph, IrNode *node)
{
    switch (node->operation) {
    case IR_ADD ... IR_COMPARE:
        return simplify_arithmetic(graph, node);
    case IR_SELECT:
        return simplify_select(graph, node);
    case IR_CHECK:
        return simplify_check(graph, node);
    case IR_CHECK_BOUNDS:
        return simplify_bounds(node);
    case IR_ARRAY_LENGTH ... IR_INSTANCE_OF:
    case IR_CHECK_NULL:
    case IR_CHECK_CLASS ... IR_CHECK_STORE:
        return simplify_object_use(graph, node);
    default:
        return node;
    }
}
