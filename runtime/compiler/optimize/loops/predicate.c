/* runtime/compiler/optimize/loops/predicate.c: range-check elimination.
 *
 * An index that is linear in the counter is at its extremes on the first and the last turn. Those two are
 * worked out before the loop as longs, which cannot wrap. The program's int is congruent to the exact value,
 * so if that is in bounds the two are equal.
 *
 * The lower bound is tested at one end only, and the upper at the other. So a loop that runs no turn at all,
 * whose ends have crossed, passes as well. */
#include "runtime/compiler/optimize/loops/loops.h"

#include <math.h>
#include <stdlib.h>

#define DEEPEST_INDEX 5
#define TURNS_PER_TEST 2.0F /* A test before the loop costs as much as a guard does on this many turns. */

static IrNode *long_constant(const Hoisting *hoisting, int64_t value)
{
    return ir_constant(hoisting->graph, TYPE_LONG, value);
}

static IrNode *compute(const Hoisting *hoisting, IrOperation operation, IrNode *a, IrNode *b)
{
    return emit_simplified(hoisting->graph, hoisting->place, operation, TYPE_LONG, a, b);
}

static Sum sum_of(IrNode *value)
{
    value = ir_unrefined(value);
    if (ir_is_constant(value))
        return (Sum){NULL, value->bits};
    if (value->type == TYPE_INT && has_constant_operand(value, IR_ADD)) {
        Range range = range_of(value->inputs[0]);
        int64_t addend = value->inputs[1]->bits;
        if (range_within((Range){range.low + addend, range.high + addend}, range_of_type(TYPE_INT)))
            return (Sum){ir_unrefined(value->inputs[0]), addend};
    }
    return (Sum){value, 0};
}

static IrNode *as_long(const Hoisting *hoisting, Sum sum)
{
    if (sum.node == NULL)
        return long_constant(hoisting, sum.constant);
    IrNode *node = sum.node->type == TYPE_INT ? compute(hoisting, IR_CONVERT, sum.node, NULL) : sum.node;
    return sum.constant == 0 ? node : compute(hoisting, IR_ADD, node, long_constant(hoisting, sum.constant));
}

static Sum plus(Sum sum, int64_t constant)
{
    return (Sum){sum.node, sum.constant + constant};
}

/* For ADD, SUB and MUL. */
static Sum combine(const Hoisting *hoisting, IrOperation operation, Sum a, Sum b)
{
    if (operation == IR_MUL)
        return sum_of(compute(hoisting, IR_MUL, as_long(hoisting, a), as_long(hoisting, b)));
    int64_t constant = operation == IR_ADD ? a.constant + b.constant : a.constant - b.constant;
    if (b.node == NULL || (a.node == NULL && operation == IR_ADD))
        return (Sum){b.node == NULL ? a.node : b.node, constant};
    if (a.node == b.node && operation == IR_SUB)
        return (Sum){NULL, constant};
    IrNode *node = compute(hoisting, operation, as_long(hoisting, (Sum){a.node, 0}),
                           as_long(hoisting, (Sum){b.node, 0}));
    return plus(sum_of(node), constant);
}

/* The tests that one guard needs. They are added together, or not at all. */
typedef struct Requirements {
    IrTest tests[4];
    unsigned count;
    bool must_fail;
} Requirements;

static void require_at_most(const Hoisting *hoisting, Requirements *requirements, Sum a, Sum b)
{
    int64_t excess = a.constant - b.constant;
    if (a.node == b.node) {
        requirements->must_fail |= excess > 0;
        return;
    }
    bool is_strict = excess == 1;
    excess -= is_strict;
    IrTest test = {is_strict ? IF_LESS : IF_LESS_EQUAL,
                   as_long(hoisting, (Sum){a.node, b.node != NULL ? excess : 0}),
                   as_long(hoisting, (Sum){b.node, b.node != NULL ? 0 : -excess})};
    Verdict verdict = ir_simplify_test(hoisting->graph, &test);
    requirements->must_fail |= verdict == VERDICT_FALSE;
    if (verdict == VERDICT_UNKNOWN)
        requirements->tests[requirements->count++] = test;
}

static bool add_guards(Hoisting *hoisting, const Requirements *requirements)
{
    float cost = TURNS_PER_TEST * (float)requirements->count * hoisting->place->block->frequency;
    if (requirements->must_fail || cost > hoisting->loop->header->frequency)
        return false;
    for (unsigned index = 0; index < requirements->count; index++) {
        IrTest test = requirements->tests[index];
        guard_loop_entry(hoisting, ir_emit_test(hoisting->graph, hoisting->place, IR_CHECK, test.condition,
                                                test.left, test.right));
    }
    return true;
}

/* With a step of more than one, the counter may stop short of the last value that its test allows. */
static Sum last_reached(const Hoisting *hoisting, Sum first, Sum allowed)
{
    const Counter *counter = &hoisting->counter;
    int64_t stride = ir_is_constant(counter->step) ? llabs(counter->step->bits) : 1;
    if (stride == 1)
        return allowed;
    bool rises = counter->direction > 0;
    Sum distance = combine(hoisting, IR_SUB, rises ? allowed : first, rises ? first : allowed);
    IrNode *padded = as_long(hoisting, plus(distance, stride)), *covered;
    if (is_power_of_two(stride)) {
        covered = compute(hoisting, IR_AND, padded, long_constant(hoisting, -stride));
    } else {
        IrNode *turns = compute(hoisting, IR_DIV, padded, long_constant(hoisting, stride));
        covered = compute(hoisting, IR_MUL, turns, long_constant(hoisting, stride));
    }
    return combine(hoisting, rises ? IR_ADD : IR_SUB, first, plus(sum_of(covered), -stride));
}

/* Makes sure that the counter moves one way and cannot wrap. */
static bool bound_counter(Hoisting *hoisting)
{
    const Counter *counter = &hoisting->counter;
    Sum first = sum_of(emit_first_tested(hoisting->graph, counter, hoisting->place));
    bool is_inclusive = counter->condition == IF_LESS_EQUAL || counter->condition == IF_GREATER_EQUAL;
    bool rises = counter->direction > 0;
    Sum limit = sum_of(counter->limit), step = sum_of(counter->step);
    Sum allowed = plus(limit, is_inclusive ? 0 : -counter->direction),
        beyond = combine(hoisting, IR_ADD, allowed, step);

    Requirements requirements = {0};
    if (rises) {
        require_at_most(hoisting, &requirements, (Sum){NULL, 0}, step);
        require_at_most(hoisting, &requirements, beyond, (Sum){NULL, INT32_MAX});
    } else {
        require_at_most(hoisting, &requirements, (Sum){NULL, INT32_MIN}, beyond);
    }
    if (counter->condition == IF_NOT_EQUAL)
        require_at_most(hoisting, &requirements, rises ? first : limit, rises ? limit : first);
    hoisting->first = first;
    hoisting->last = last_reached(hoisting, first, allowed);
    if (hoisting->test_is_ahead) { /* The first turn always runs, so the ends must not cross. */
        require_at_most(hoisting, &requirements, rises ? first : beyond, rises ? beyond : first);
        hoisting->last = plus(hoisting->last, step.constant);
    }
    return add_guards(hoisting, &requirements);
}

/* How an int depends on the counter. */
typedef struct Slope {
    int sign;         /* 0 if only the run will tell. */
    double magnitude; /* A bound on its exact value, or infinity if it is not linear. */
} Slope;

#define NOT_LINEAR ((Slope){0, INFINITY})

/* How many times as fast as the counter another phi moves, or 0. */
static int64_t pace_of(const Hoisting *hoisting, const IrNode *phi)
{
    const IrNode *step = step_of(hoisting->loop, phi), *own = hoisting->counter.step;
    if (step == NULL || !ir_is_constant(step) || !ir_is_constant(own) || step->bits % own->bits != 0)
        return 0;
    return step->bits / own->bits;
}

/* Returns which input of an ADD, SUB, MUL or SHL changes, if only one does; or -1. */
static int varying_side(const Hoisting *hoisting, const IrNode *node)
{
    if (node->operation != IR_ADD && node->operation != IR_SUB && node->operation != IR_MUL &&
        !has_constant_operand(node, IR_SHL))
        return -1;
    bool left_is_fixed = ir_is_invariant(hoisting->loop, node->inputs[0]);
    return left_is_fixed == ir_is_invariant(hoisting->loop, node->inputs[1]) ? -1 : left_is_fixed;
}

static Sum fixed_operand(const IrNode *node, int varying)
{
    return node->operation == IR_SHL ? (Sum){NULL, INT64_C(1) << (node->inputs[1]->bits & 31)}
                                     : sum_of(node->inputs[!varying]);
}

static Slope slope_of(const Hoisting *hoisting, IrNode *value, unsigned depth)
{
    value = ir_unrefined(value);
    if (value == hoisting->counter.phi)
        return (Slope){1, 0x1p31 + fabs((double)hoisting->counter.offset)};
    if (value->operation == IR_PHI) {
        int64_t pace = pace_of(hoisting, value);
        return pace == 0 ? NOT_LINEAR : (Slope){pace > 0 ? 1 : -1, 0x1p31 + 0x1p32 * fabs((double)pace)};
    }
    int side = varying_side(hoisting, value);
    if (side < 0 || depth == 0)
        return NOT_LINEAR;
    Slope slope = slope_of(hoisting, value->inputs[side], depth - 1);
    Sum fixed = fixed_operand(value, side);
    double size = fixed.node != NULL ? 0x1p31 : fabs((double)fixed.constant);
    if (value->operation == IR_ADD || value->operation == IR_SUB)
        return (Slope){value->operation == IR_SUB && side == 1 ? -slope.sign : slope.sign,
                       slope.magnitude + size};
    int sign = fixed.node != NULL ? 0 : fixed.constant < 0 ? -1 : 1;
    return (Slope){slope.sign * sign, slope.magnitude * MAX_OF(size, 1)};
}

/* The exact value of a linear int when the counter's test sees `tested`. */
static Sum value_when(const Hoisting *hoisting, IrNode *value, Sum tested)
{
    value = ir_unrefined(value);
    if (value == hoisting->counter.phi)
        return plus(tested, -hoisting->counter.offset);
    if (value->operation == IR_PHI) {
        Sum moved = combine(hoisting, IR_SUB, tested, hoisting->first);
        int64_t pace = pace_of(hoisting, value);
        if (pace != 1)
            moved = combine(hoisting, IR_MUL, moved, (Sum){NULL, pace});
        return combine(hoisting, IR_ADD, sum_of(value->inputs[0]), moved);
    }
    int side = varying_side(hoisting, value);
    Sum varying = value_when(hoisting, value->inputs[side], tested), fixed = fixed_operand(value, side);
    IrOperation operation = value->operation == IR_SHL ? IR_MUL : value->operation;
    return combine(hoisting, operation, side == 0 ? varying : fixed, side == 0 ? fixed : varying);
}

/* Makes sure that least <= index < length on every turn. */
static bool predicate_range(Hoisting *hoisting, int64_t least, IrNode *index, IrNode *length)
{
    if (!ir_is_invariant(hoisting->loop, length) || hoisting->counter.phi->type != TYPE_INT)
        return false;
    Slope slope = slope_of(hoisting, index, DEEPEST_INDEX);
    if (slope.magnitude > 0x1.cp62)
        return false;
    if (hoisting->has_bounds == VERDICT_UNKNOWN)
        hoisting->has_bounds = verdict_of(bound_counter(hoisting));
    if (hoisting->has_bounds == VERDICT_FALSE)
        return false;

    Sum ends[] = {value_when(hoisting, index, hoisting->first), value_when(hoisting, index, hoisting->last)};
    int course = slope.sign * hoisting->counter.direction;
    Requirements requirements = {0};
    for (unsigned end = 0; end < 2; end++) {
        if (course == 0 || (course < 0) == end)
            require_at_most(hoisting, &requirements, (Sum){NULL, least}, ends[end]);
        if (course == 0 || (course > 0) == end)
            require_at_most(hoisting, &requirements, plus(ends[end], 1), sum_of(length));
    }
    return add_guards(hoisting, &requirements);
}

/* A CHECK is a branch that has only gone one way so far. Whether it will go on so is a fair guess only if it
 * is the library's own test of an index. */
static bool predicate_check(Hoisting *hoisting, IrNode *check)
{
    IrTest test = test_of(check);
    if (test.condition == IF_GREATER || test.condition == IF_ABOVE)
        test = (IrTest){ir_swapped(test.condition), test.right, test.left};
    if (test.left->type != TYPE_INT)
        return false;
    /* A buffer tests that its limit less the index leaves room for the value. */
    int64_t most_room = test.left->operation == IR_SUB ? sizeof(int64_t) : 0;
    if (test.condition == IF_GREATER_EQUAL && ir_is_constant(test.right) && test.right->bits >= 0 &&
        test.right->bits <= most_room)
        return predicate_range(hoisting, test.right->bits, test.left,
                               ir_constant(hoisting->graph, TYPE_INT, INT32_MAX));
    bool is_index_test =
        test.condition == IF_BELOW || (test.condition == IF_LESS && !ir_is_constant(test.right));
    return is_index_test && predicate_range(hoisting, 0, test.left, test.right);
}

bool predicate_guard(Hoisting *hoisting, IrNode *guard)
{
    if (guard->operation == IR_CHECK && predicate_check(hoisting, guard)) {
        ir_replace(guard, no_guard(hoisting->graph));
        return true;
    }
    if (guard->operation != IR_CHECK_BOUNDS ||
        !predicate_range(hoisting, 0, guard->inputs[0], guard->inputs[1]))
        return false;
    guard->operation = IR_ASSUME;
    guard->input_count = 1;
    guard->state = NULL;
    return true;
}
