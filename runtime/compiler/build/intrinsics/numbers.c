/* runtime/compiler/build/intrinsics/numbers.c: Math, and the bits and boxes of numbers. */
#include "loader/loader.h"
#include "runtime/arithmetic.h"
#include "runtime/compiler/build/intrinsics/intrinsics.h"

#include <math.h>

static IrNode *rotate_right(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    IrNode *distance = emit(b, IR_NEG, TYPE_INT, call->arguments[1]);
    return emit(b, IR_ROTATE_LEFT, call->result, call->arguments[0], distance);
}

/* Its bytecode would join the cached box with the new one, and so hide from the optimiser what either holds.
 */
static IrNode *box(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *klass = call->target->holder;
    const Symbol *name = symbol_of(klass == LOADED_CLASS(Long) ? "java/lang/Long$LongCache"
                                                               : "java/lang/Integer$IntegerCache");
    const Class *holder = class_find_loaded(loader_boot(), name);
    const Field *field = holder == NULL ? NULL : field_named(holder, "cache");
    IrNode *cache = field == NULL ? NULL : fold_field(b, mirror_constant(b, holder), field);
    if (cache == NULL)
        return NOT_EXPANDED;
    IrNode *node = make(b, IR_BOX, TYPE_REFERENCE, call->arguments[0], cache);
    node->field = field_named(klass, "value");
    return emit_allocation(b, node, klass);
}

/* java_pow() has the same two cases. */
static IrNode *power(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    IrNode *base = call->arguments[0], *exponent = call->arguments[1];
    double constant = ir_is_constant(exponent) ? slot_of_long(exponent->bits).d : 0;
    if (constant == 2)
        return emit(b, IR_MUL, TYPE_DOUBLE, base, base);
    if (constant != 0.5)
        return as_operation(b, call, intrinsic);
    Join join = {0};
    Otherwise is_not_positive =
        branch_on(b, (IrTest){IF_GREATER, base, ir_constant(b->graph, TYPE_DOUBLE, 0)}, USUALLY);
    result_arrive(b, &join, emit(b, IR_SQRT, TYPE_DOUBLE, base));
    resume(b, is_not_positive);
    result_arrive(b, &join, as_operation(b, call, intrinsic));
    return result_merge(b, &join);
}

/* A product fits if its high half only repeats its sign. The library's own code divides to find that out. */
static IrNode *multiply_exact(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    if (!may_speculate(b))
        return NOT_EXPANDED;
    IrNode *low = emit(b, IR_MUL, TYPE_LONG, call->arguments[0], call->arguments[1]);
    IrNode *high = emit(b, IR_MULTIPLY_HIGH, TYPE_LONG, call->arguments[0], call->arguments[1]);
    speculate(b, (IrTest){IF_EQUAL, high, emit(b, IR_SHR, TYPE_LONG, low, int_constant(b, 63))});
    return low;
}

/* The processor keeps other bits of a NaN than the library's code does. */
static IrNode *convert_half(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    if (!may_speculate(b))
        return NOT_EXPANDED;
    bool widens = call->result == TYPE_FLOAT;
    IrNode *result = emit(b, IR_CONVERT_HALF, widens ? TYPE_FLOAT : TYPE_INT, call->arguments[0]);
    IrNode *real = widens ? result : call->arguments[0];
    speculate(b, (IrTest){IF_EQUAL, real, real});
    return widens ? result : emit_narrow(b, result, TYPE_SHORT);
}

#define MATH "java/lang/Math"
#define INTEGER "java/lang/Integer"
#define LONG "java/lang/Long"

#define OF_BOTH_INTEGERS(name, ...)     \
    {INTEGER, name, "(I", __VA_ARGS__}, \
    {                                   \
        LONG, name, "(J", __VA_ARGS__   \
    }

const Intrinsic number_expansions[] = {
    {"java/lang/Float", "floatToRawIntBits", "(", as_operation, IR_BIT_CAST},
    {"java/lang/Float", "intBitsToFloat", "(", as_operation, IR_BIT_CAST},
    {"java/lang/Float", "floatToFloat16", "(", convert_half},
    {"java/lang/Float", "float16ToFloat", "(", convert_half},
    {"java/lang/Double", "doubleToRawLongBits", "(", as_operation, IR_BIT_CAST},
    {"java/lang/Double", "longBitsToDouble", "(", as_operation, IR_BIT_CAST},
    OF_BOTH_INTEGERS("valueOf", box),
    OF_BOTH_INTEGERS("numberOfLeadingZeros", as_operation, IR_LEADING_ZEROS),
    OF_BOTH_INTEGERS("numberOfTrailingZeros", as_operation, IR_TRAILING_ZEROS),
    OF_BOTH_INTEGERS("bitCount", as_operation, IR_BIT_COUNT),
    OF_BOTH_INTEGERS("reverseBytes", as_operation, IR_REVERSE_BYTES),
    OF_BOTH_INTEGERS("rotateLeft", as_operation, IR_ROTATE_LEFT),
    OF_BOTH_INTEGERS("rotateRight", rotate_right),
    OF_BOTH_INTEGERS("compress", as_operation, IR_COMPRESS_BITS),
    OF_BOTH_INTEGERS("expand", as_operation, IR_EXPAND_BITS),
    {MATH, "min", "(I", as_operation, IR_MIN},
    {MATH, "min", "(J", as_operation, IR_MIN},
    {MATH, "max", "(I", as_operation, IR_MAX},
    {MATH, "max", "(J", as_operation, IR_MAX},
    {MATH, "abs", "(", as_operation, IR_ABS},
    {MATH, "sqrt", "(", as_operation, IR_SQRT},
    {"java/lang/StrictMath", "sqrt", "(", as_operation, IR_SQRT},
    {MATH, "fma", "(", as_operation, IR_FMA},
    {MATH, "multiplyHigh", "(", as_operation, IR_MULTIPLY_HIGH},
    {MATH, "unsignedMultiplyHigh", "(", as_operation, IR_MULTIPLY_HIGH, 1},
    {MATH, "floor", "(", as_operation, IR_ROUND, ROUND_DOWN},
    {MATH, "ceil", "(", as_operation, IR_ROUND, ROUND_UP},
    {MATH, "rint", "(", as_operation, IR_ROUND, ROUND_NEAREST},
    {MATH, "sin", "(", as_operation, IN_C(sin)},
    {MATH, "cos", "(", as_operation, IN_C(cos)},
    {MATH, "tan", "(", as_operation, IN_C(tan)},
    {MATH, "exp", "(", as_operation, IN_C(exp)},
    {MATH, "log", "(", as_operation, IN_C(log)},
    {MATH, "pow", "(", power, IN_C(java_pow)},
    {MATH, "multiplyExact", "(JJ", multiply_exact},
    {0},
};
