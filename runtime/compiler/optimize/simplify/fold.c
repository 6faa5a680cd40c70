/* runtime/compiler/optimize/simplify/fold.c: operations on constants, done with the interpreter's meanings.
 */
#include "runtime/arithmetic.h"
#include "runtime/compiler/optimize/simplify/simplify.h"

static double real_of(const IrNode *constant)
{
    Slot slot = slot_of_long(constant->bits);
    return constant->type == TYPE_FLOAT ? slot.f : slot.d;
}

/* A double has so many more digits than a float that rounding twice changes no sum, product, quotient or
 * root. A NaN is left to the processor, which decides its bits. */
static IrNode *real_constant(IrGraph *graph, JavaType type, double value)
{
    if (isnan(value))
        return NULL;
    return ir_constant(graph, type,
                       type == TYPE_FLOAT ? slot_of_float((float)value).i : slot_of_double(value).j);
}

static IrNode *fold_real(IrGraph *graph, const IrNode *node, double a, double b)
{
    switch (node->operation) {
    case IR_ADD:
        return real_constant(graph, node->type, a + b);
    case IR_SUB:
        return real_constant(graph, node->type, a - b);
    case IR_MUL:
        return real_constant(graph, node->type, a * b);
    case IR_DIV:
        return real_constant(graph, node->type, a / b);
    case IR_NEG:
        return real_constant(graph, node->type, -a);
    case IR_ABS:
        return real_constant(graph, node->type, fabs(a));
    case IR_SQRT:
        return real_constant(graph, node->type, sqrt(a));
    default:
        return NULL;
    }
}

/* An int is sign-extended, and ir_constant() cuts the result back, so most operations are those on longs. */
static IrNode *fold_integer(IrGraph *graph, const IrNode *node, int64_t a, int64_t b)
{
    unsigned bits = type_bits(node->inputs[0]->type);
    int32_t count = (int32_t)(b & (bits - 1));
    uint64_t unsigned_a = bits == 32 ? (uint32_t)a : (uint64_t)a;
    int64_t result;
    switch (node->operation) {
    case IR_ADD:
        result = java_ladd(a, b);
        break;
    case IR_SUB:
        result = java_lsub(a, b);
        break;
    case IR_MUL:
        result = java_lmul(a, b);
        break;
    case IR_DIV:
    case IR_REM:
        if (b == 0)
            return NULL;
        result = node->operation == IR_DIV ? java_ldiv(a, b) : java_lrem(a, b);
        break;
    case IR_AND:
        result = a & b;
        break;
    case IR_OR:
        result = a | b;
        break;
    case IR_XOR:
        result = a ^ b;
        break;
    case IR_SHL:
        result = java_lshl(a, count);
        break;
    case IR_SHR:
        result = java_lshr(a, count);
        break;
    case IR_USHR:
        result = java_lushr((int64_t)unsigned_a, count);
        break;
    case IR_ROTATE_LEFT:
        result = java_lshl(a, count) | java_lushr((int64_t)unsigned_a, (int32_t)bits - count);
        break;
    case IR_MIN:
        result = MIN_OF(a, b);
        break;
    case IR_MAX:
        result = MAX_OF(a, b);
        break;
    case IR_NEG:
        result = java_lsub(0, a);
        break;
    case IR_ABS:
        result = a < 0 ? java_lsub(0, a) : a;
        break;
    case IR_LEADING_ZEROS:
        result = a == 0 ? bits : __builtin_clzll(unsigned_a) - (64 - bits);
        break;
    case IR_TRAILING_ZEROS:
        result = a == 0 ? (int)bits : __builtin_ctzll(unsigned_a);
        break;
    case IR_BIT_COUNT:
        result = __builtin_popcountll(unsigned_a);
        break;
    case IR_REVERSE_BYTES:
        result = (int64_t)(__builtin_bswap64(unsigned_a) >> (64 - bits));
        break;
    case IR_NARROW:
        result = node->detail == TYPE_BYTE ? (int8_t)a : node->detail == TYPE_CHAR ? (uint16_t)a : (int16_t)a;
        break;
    case IR_COMPARE:
        result = java_lcmp(a, b);
        break;
    default:
        return NULL;
    }
    return ir_constant(graph, node->type, result);
}

static IrNode *fold_conversion(IrGraph *graph, JavaType to, const IrNode *value)
{
    if (type_is_integer(value->type)) {
        if (type_is_integer(to))
            return ir_constant(graph, to, value->bits);
        return real_constant(graph, to, to == TYPE_FLOAT ? (float)value->bits : (double)value->bits);
    }
    double real = real_of(value);
    if (type_is_real(to))
        return real_constant(graph, to, real);
    return ir_constant(graph, to, to == TYPE_INT ? java_d2i(real) : java_d2l(real));
}

IrNode *fold_constants(IrGraph *graph, const IrNode *node)
{
    const IrNode *a = node->inputs[0], *b = node->inputs[node->input_count - 1];
    if (node->operation == IR_CONVERT)
        return fold_conversion(graph, node->type, a);
    if (node->operation == IR_BIT_CAST)
        return ir_constant(graph, node->type, a->bits);
    if (type_is_integer(a->type))
        return fold_integer(graph, node, a->bits, b->bits);
    if (node->operation == IR_COMPARE)
        return ir_constant(graph, TYPE_INT, java_dcmp(real_of(a), real_of(b), (int32_t)node->bits));
    return fold_real(graph, node, real_of(a), real_of(b));
}

bool fold_test(IrCondition condition, const IrNode *a, const IrNode *b)
{
    int32_t order;
    if (type_is_real(a->type)) {
        if (isunordered(real_of(a), real_of(b)))
            return condition == IF_NOT_EQUAL || condition >= IF_BELOW;
        order = java_dcmp(real_of(a), real_of(b), 0);
    } else {
        int64_t bias = condition >= IF_BELOW ? INT64_MIN : 0;
        order = java_lcmp(a->bits ^ bias, b->bits ^ bias);
    }
    IrCondition plain = condition >= IF_BELOW ? condition - (IF_BELOW - IF_LESS) : condition;
    return range_compare(plain, (Range){order, order}, (Range){0, 0}) == VERDICT_TRUE;
}
