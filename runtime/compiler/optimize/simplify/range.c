/* runtime/compiler/optimize/simplify/range.c: interval arithmetic on ints and longs. */
#include "runtime/compiler/optimize/simplify/simplify.h"

/* How many operations range_of() looks through. */
#define RANGE_DEPTH 3

Range range_of_type(JavaType type)
{
    switch (type) {
    case TYPE_BOOLEAN:
        return (Range){0, 1};
    case TYPE_BYTE:
        return (Range){INT8_MIN, INT8_MAX};
    case TYPE_CHAR:
        return (Range){0, UINT16_MAX};
    case TYPE_SHORT:
        return (Range){INT16_MIN, INT16_MAX};
    case TYPE_INT:
        return (Range){INT32_MIN, INT32_MAX};
    default:
        return (Range){INT64_MIN, INT64_MAX};
    }
}

/* If either end wraps, the result may be anything. */
static Range unless_wrapped(__int128 low, __int128 high, JavaType type)
{
    Range whole = range_of_type(type);
    return low < whole.low || high > whole.high ? whole : (Range){(int64_t)low, (int64_t)high};
}

static Range range_of_product(Range a, Range b, JavaType type)
{
    __int128 corners[] = {(__int128)a.low * b.low, (__int128)a.low * b.high, (__int128)a.high * b.low,
                          (__int128)a.high * b.high};
    __int128 low = corners[0], high = corners[0];
    for (size_t index = 1; index < COUNT_OF(corners); index++) {
        low = MIN_OF(low, corners[index]);
        high = MAX_OF(high, corners[index]);
    }
    return unless_wrapped(low, high, type);
}

static Range range_of_shift(const IrNode *node, Range a, Range distance)
{
    if (distance.low != distance.high) {
        if (node->operation == IR_SHL || (node->operation == IR_USHR && a.low < 0))
            return range_of_type(node->type);
        return (Range){MIN_OF(a.low, 0), MAX_OF(a.high, 0)};
    }
    unsigned bits = type_bits(node->type), count = distance.low & (bits - 1);
    if (node->operation == IR_SHL) {
        __int128 factor = (__int128)1 << count;
        return unless_wrapped(a.low * factor, a.high * factor, node->type);
    }
    if (node->operation == IR_SHR || a.low >= 0 || count == 0)
        return (Range){a.low >> count, a.high >> count};
    return (Range){0, (int64_t)(UINT64_MAX >> (64 - bits + count))};
}

static Range range_of_remainder(Range a, Range b)
{
    int64_t largest = MAX_OF(b.high > 0 ? b.high - 1 : 0, b.low < 0 ? -(b.low + 1) : 0);
    return (Range){a.low >= 0 ? 0 : MAX_OF(a.low, -largest), a.high <= 0 ? 0 : MIN_OF(a.high, largest)};
}

bool range_needs_inputs(const IrNode *node)
{
    if (node->operation == IR_CONVERT)
        return type_is_integer(node->inputs[0]->type);
    return node->operation >= IR_ADD && node->operation <= IR_MAX;
}

Range range_of_result(const IrNode *node, Range a, Range b)
{
    Range whole = range_of_type(node->type);
    switch (node->operation) {
    case IR_CONSTANT:
        return (Range){node->bits, node->bits};
    case IR_PHI:
        if (node->detail == TYPE_BOOLEAN)
            return range_of_type(TYPE_BOOLEAN);
        return (Range){node->flags & IR_NONNEGATIVE ? 0 : whole.low, whole.high};
    case IR_ADD:
        return unless_wrapped((__int128)a.low + b.low, (__int128)a.high + b.high, node->type);
    case IR_SUB:
        return unless_wrapped((__int128)a.low - b.high, (__int128)a.high - b.low, node->type);
    case IR_MUL:
        return range_of_product(a, b, node->type);
    case IR_DIV:
        if (b.low > 0 && b.low == b.high)
            return (Range){a.low / b.low, a.high / b.low};
        return b.low >= 0 ? (Range){MIN_OF(a.low, 0), MAX_OF(a.high, 0)} : whole;
    case IR_REM:
        return range_of_remainder(a, b);
    case IR_AND:
        if (a.low >= 0 && b.low >= 0)
            return (Range){0, MIN_OF(a.high, b.high)};
        return a.low >= 0 || b.low >= 0 ? (Range){0, a.low >= 0 ? a.high : b.high} : whole;
    case IR_OR:
    case IR_XOR:
        if (a.low < 0 || b.low < 0)
            return whole;
        return (Range){0, (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)(a.high | b.high | 1)))};
    case IR_SHL:
    case IR_SHR:
    case IR_USHR:
        return range_of_shift(node, a, b);
    case IR_MIN:
        return (Range){MIN_OF(a.low, b.low), MIN_OF(a.high, b.high)};
    case IR_MAX:
        return (Range){MAX_OF(a.low, b.low), MAX_OF(a.high, b.high)};
    case IR_LEADING_ZEROS:
    case IR_TRAILING_ZEROS:
    case IR_BIT_COUNT:
        return (Range){0, type_bits(node->inputs[0]->type)};
    case IR_CONVERT:
        return range_needs_inputs(node) && range_within(a, whole) ? a : whole;
    case IR_NARROW:
    case IR_LOAD:
    case IR_LOAD_ELEMENT:
        return range_of_type(node->detail);
    case IR_CALL ... IR_CALL_INTERFACE:
        return node->method->result_type == TYPE_BOOLEAN ? range_of_type(TYPE_BOOLEAN) : whole;
    case IR_COMPARE:
        return (Range){-1, 1};
    case IR_INSTANCE_OF:
        return (Range){0, 1};
    case IR_ARRAY_LENGTH:
        return (Range){0, INT32_MAX - 2}; /* A longer array cannot be allocated. */
    default:
        return whole;
    }
}

static Range range_to_depth(const IrNode *node, unsigned depth)
{
    while (node->replacement != NULL || ir_has(node, IR_REFINES))
        node = node->replacement != NULL ? node->replacement : node->inputs[0];
    if (ir_is_constant(node))
        return (Range){node->bits, node->bits};
    if (node->operation == IR_SELECT && depth > 0) {
        Range yes = range_to_depth(node->inputs[2], depth - 1),
              no = range_to_depth(node->inputs[3], depth - 1);
        return (Range){MIN_OF(yes.low, no.low), MAX_OF(yes.high, no.high)};
    }
    Range inputs[2] = {{0, 0}, {0, 0}};
    for (unsigned index = 0; range_needs_inputs(node) && index < node->input_count; index++) {
        const IrNode *input = node->inputs[index];
        inputs[index] = depth > 0 || ir_is_constant(input) ? range_to_depth(input, depth - 1)
                                                           : range_of_type(input->type);
    }
    return range_of_result(node, inputs[0], inputs[1]);
}

Range range_of(const IrNode *node)
{
    return range_to_depth(node, RANGE_DEPTH);
}

static Verdict negated_verdict(Verdict verdict)
{
    return verdict == VERDICT_UNKNOWN ? verdict : verdict_of(verdict == VERDICT_FALSE);
}

Verdict range_compare(IrCondition condition, Range a, Range b)
{
    switch (condition) {
    case IF_EQUAL:
        if (a.high < b.low || b.high < a.low)
            return VERDICT_FALSE;
        return a.low == a.high && b.low == b.high ? VERDICT_TRUE : VERDICT_UNKNOWN;
    case IF_BELOW:
        if (b.low == 0 && b.high == 0)
            return VERDICT_FALSE;
        if ((a.low >= 0 && b.high < 0) || (a.high < 0 && b.low >= 0))
            return verdict_of(a.low >= 0);
        return a.low >= 0 && b.low >= 0 ? range_compare(IF_LESS, a, b) : VERDICT_UNKNOWN;
    case IF_LESS:
        return a.high < b.low ? VERDICT_TRUE : a.low >= b.high ? VERDICT_FALSE : VERDICT_UNKNOWN;
    case IF_GREATER:
    case IF_ABOVE:
        return range_compare(ir_swapped(condition), b, a);
    default:
        return negated_verdict(range_compare(ir_negated(condition, TYPE_INT), a, b));
    }
}
