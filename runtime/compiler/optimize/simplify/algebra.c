/* runtime/compiler/optimize/simplify/algebra.c: identities of arithmetic.
 *
 * A rule returns an older node, or rewrites the node in place, since it has nowhere to put a new one.
 * Constants go to the right, and subtracting one becomes adding, so later rules meet one form. */
#include "runtime/arithmetic.h"
#include "runtime/compiler/optimize/simplify/simplify.h"

static IrNode *rewrite(IrGraph *graph, IrNode *node, IrOperation operation, IrNode *a, IrNode *b)
{
    node->operation = (uint8_t)operation;
    node->input_count = b != NULL ? 2 : 1;
    node->inputs[0] = a;
    if (b != NULL)
        node->inputs[1] = b;
    return simplify_arithmetic(graph, node);
}

static IrNode *rewrite_with_constant(IrGraph *graph, IrNode *node, IrOperation operation, IrNode *a,
                                     int64_t b)
{
    bool is_shift = operation >= IR_SHL && operation <= IR_ROTATE_LEFT;
    return rewrite(graph, node, operation, a, ir_constant(graph, is_shift ? TYPE_INT : node->type, b));
}

/* (x op j) op k is x op (j op k). */
static IrNode *reassociate(IrGraph *graph, IrNode *node)
{
    IrNode *inner = node->inputs[0];
    node->inputs[0] = inner->inputs[1];
    return rewrite(graph, node, node->operation, inner->inputs[0], fold_constants(graph, node));
}

static IrNode *simplify_shift(IrGraph *graph, IrNode *node, IrNode *a, int64_t distance)
{
    int64_t bits = type_bits(node->type), count = distance & (bits - 1);
    if (count == 0)
        return a;
    if (count != distance)
        return rewrite_with_constant(graph, node, node->operation, a, count);
    if (node->operation != IR_ROTATE_LEFT && has_constant_operand(a, node->operation)) {
        int64_t total = count + (a->inputs[1]->bits & (bits - 1));
        if (total >= bits && node->operation != IR_SHR)
            return ir_constant(graph, node->type, 0);
        return rewrite_with_constant(graph, node, node->operation, a->inputs[0], MIN_OF(total, bits - 1));
    }
    return node;
}

static IrNode *simplify_mask(IrGraph *graph, IrNode *node, IrNode *a, int64_t mask)
{
    if (mask == 0 || mask == -1)
        return mask == 0 ? node->inputs[1] : a;
    if (a->operation == IR_NARROW && (uint64_t)mask >> (8 << type_size_log2(a->detail)) == 0)
        return rewrite_with_constant(graph, node, IR_AND, a->inputs[0], mask);
    bool keeps_low_bits = (mask & java_ladd(mask, 1)) == 0;
    return keeps_low_bits && range_within(range_of(a), (Range){0, mask}) ? a : node;
}

static IrNode *simplify_division(IrGraph *graph, IrNode *node, IrNode *a, int64_t divisor)
{
    bool is_quotient = node->operation == IR_DIV;
    if (divisor == 1 || divisor == -1) {
        if (!is_quotient)
            return ir_constant(graph, node->type, 0);
        return divisor == 1 ? a : rewrite(graph, node, IR_NEG, a, NULL);
    }
    if (!is_power_of_two(divisor) || range_of(a).low < 0)
        return node;
    if (is_quotient)
        return rewrite_with_constant(graph, node, IR_SHR, a, __builtin_ctzll((uint64_t)divisor));
    return rewrite_with_constant(graph, node, IR_AND, a, divisor - 1);
}

static IrNode *simplify_with_constant(IrGraph *graph, IrNode *node, IrNode *a, int64_t k)
{
    bool associates = ir_has(node, IR_COMMUTES) && node->operation != IR_MULTIPLY_HIGH;
    if (associates && has_constant_operand(a, node->operation))
        return reassociate(graph, node);
    switch (node->operation) {
    case IR_ADD:
    case IR_XOR:
        return k == 0 ? a : node;
    case IR_SUB:
        return rewrite_with_constant(graph, node, IR_ADD, a, java_lsub(0, k));
    case IR_MUL:
        if (is_power_of_two(k))
            return rewrite_with_constant(graph, node, IR_SHL, a, __builtin_ctzll((uint64_t)k));
        if (k == -1)
            return rewrite(graph, node, IR_NEG, a, NULL);
        return k == 0 ? node->inputs[1] : node;
    case IR_DIV:
    case IR_REM:
        return simplify_division(graph, node, a, k);
    case IR_AND:
        return simplify_mask(graph, node, a, k);
    case IR_OR:
        return k == 0 ? a : k == -1 ? node->inputs[1] : node;
    case IR_SHL ... IR_ROTATE_LEFT:
        return simplify_shift(graph, node, a, k);
    default:
        return node;
    }
}

/* (x << k) | (x >>> (width - k)) */
static bool is_rotation(const IrNode *left, const IrNode *right)
{
    return has_constant_operand(left, IR_SHL) && has_constant_operand(right, IR_USHR) &&
           left->inputs[0] == right->inputs[0] &&
           left->inputs[1]->bits + right->inputs[1]->bits == type_bits(left->type);
}

static IrNode *simplify_difference(IrGraph *graph, IrNode *node, IrNode *a, IrNode *b)
{
    if (a == b)
        return ir_constant(graph, node->type, 0);
    if (is_constant_of(a, 0))
        return rewrite(graph, node, IR_NEG, b, NULL);
    if (a->operation == IR_ADD && (a->inputs[0] == b || a->inputs[1] == b))
        return a->inputs[a->inputs[0] == b];
    if (b->operation == IR_SUB && b->inputs[0] == a)
        return b->inputs[1];
    return b->operation == IR_NEG ? rewrite(graph, node, IR_ADD, a, b->inputs[0]) : node;
}

static IrNode *simplify_binary(IrGraph *graph, IrNode *node, IrNode *a, IrNode *b)
{
    switch (node->operation) {
    case IR_ADD:
        if (a->operation == IR_SUB && a->inputs[1] == b)
            return a->inputs[0];
        if (b->operation == IR_SUB && b->inputs[1] == a)
            return b->inputs[0];
        return b->operation == IR_NEG ? rewrite(graph, node, IR_SUB, a, b->inputs[0]) : node;
    case IR_SUB:
        return simplify_difference(graph, node, a, b);
    case IR_AND:
        return a == b ? a : node;
    case IR_XOR:
        return a == b ? ir_constant(graph, node->type, 0) : node;
    case IR_OR:
        if (is_rotation(a, b) || is_rotation(b, a)) {
            IrNode *left = a->operation == IR_SHL ? a : b;
            return rewrite(graph, node, IR_ROTATE_LEFT, left->inputs[0], left->inputs[1]);
        }
        return a == b ? a : node;
    case IR_SHL ... IR_ROTATE_LEFT:
        if (has_constant_operand(b, IR_AND) && (~b->inputs[1]->bits & (type_bits(node->type) - 1)) == 0)
            node->inputs[1] = b->inputs[0];
        return node;
    case IR_MIN:
    case IR_MAX: {
        Range left = range_of(a), right = range_of(b);
        if (a != b && left.high > right.low && right.high > left.low)
            return node;
        return (left.high <= right.low) == (node->operation == IR_MIN) ? a : b;
    }
    default:
        return node;
    }
}

static IrNode *simplify_unary(IrGraph *graph, IrNode *node, IrNode *a)
{
    switch (node->operation) {
    case IR_NEG:
    case IR_BIT_CAST:
    case IR_REVERSE_BYTES:
        return a->operation == node->operation ? a->inputs[0] : node;
    case IR_ABS:
        return type_is_integer(a->type) && range_of(a).low >= 0 ? a : node;
    case IR_NARROW:
        if (range_within(range_of(a), range_of_type(node->detail)))
            return a;
        if (a->operation == IR_NARROW && type_size_log2(a->detail) >= type_size_log2(node->detail))
            return rewrite(graph, node, IR_NARROW, a->inputs[0], NULL);
        return node;
    case IR_CONVERT:
        /* Widening an int to a long or a double loses nothing. */
        if (a->operation != IR_CONVERT || a->inputs[0]->type != TYPE_INT || a->type == TYPE_FLOAT)
            return node;
        return node->type == TYPE_INT ? a->inputs[0] : rewrite(graph, node, IR_CONVERT, a->inputs[0], NULL);
    default:
        return node;
    }
}

/* Dividing by a power of two is multiplying by its reciprocal, which is exact. */
static IrNode *simplify_real(IrGraph *graph, IrNode *node, IrNode *a, const IrNode *b)
{
    if (node->operation != IR_DIV || !ir_is_constant(b))
        return node;
    Slot slot = slot_of_long(b->bits);
    double divisor = node->type == TYPE_FLOAT ? slot.f : slot.d;
    int exponent = 0;
    if (fabs(frexp(divisor, &exponent)) != 0.5 || exponent < -100 || exponent > 100)
        return node;
    int64_t bits = node->type == TYPE_FLOAT ? slot_of_float(1 / slot.f).i : slot_of_double(1 / slot.d).j;
    return rewrite_with_constant(graph, node, IR_MUL, a, bits);
}

IrNode *simplify_arithmetic(IrGraph *graph, IrNode *node)
{
    IrNode *a = node->inputs[0], *b = node->inputs[node->input_count - 1];
    if (node->input_count > 2)
        return node;
    if (ir_is_constant(a) && ir_is_constant(b)) {
        IrNode *folded = fold_constants(graph, node);
        return folded != NULL ? folded : node;
    }
    if (node->input_count == 1)
        return simplify_unary(graph, node, a);
    if (ir_has(node, IR_COMMUTES) && ir_is_constant(a))
        return rewrite(graph, node, node->operation, b, a);
    if (type_is_real(a->type))
        return simplify_real(graph, node, a, b);
    if (ir_is_constant(b) && node->operation != IR_MIN && node->operation != IR_MAX)
        return simplify_with_constant(graph, node, a, b->bits);
    return simplify_binary(graph, node, a, b);
}
