/* runtime/intrinsics/math.c: Math, and the bits of numbers. StrictMath stays with the JDK's fdlibm, whose
 * exact results it promises; Math promises only an error below one ulp, which the C library keeps. */
#include "runtime/arithmetic.h"
#include "runtime/intrinsics/intrinsics.h"

#include <math.h>

#define OF_DOUBLE(name)                                        \
    static Slot math_##name(Thread *self, Slot *arguments)     \
    {                                                          \
        return slot_of_double(name(ARGUMENT(arguments, 0).d)); \
    }

OF_DOUBLE(sin)
OF_DOUBLE(cos)
OF_DOUBLE(tan)
OF_DOUBLE(exp)
OF_DOUBLE(log)
OF_DOUBLE(floor)
OF_DOUBLE(ceil)
OF_DOUBLE(rint)
OF_DOUBLE(fabs)

static Slot math_pow(Thread *self, Slot *arguments)
{
    return slot_of_double(java_pow(ARGUMENT(arguments, 0).d, ARGUMENT(arguments, 2).d));
}

static Slot math_fma(Thread *self, Slot *arguments)
{
    return slot_of_double(fma(ARGUMENT(arguments, 0).d, ARGUMENT(arguments, 2).d, ARGUMENT(arguments, 4).d));
}

static Slot math_fmaf(Thread *self, Slot *arguments)
{
    return slot_of_float(fmaf(ARGUMENT(arguments, 0).f, ARGUMENT(arguments, 1).f, ARGUMENT(arguments, 2).f));
}

static Slot multiply_high(Thread *self, Slot *arguments)
{
    return slot_of_long((int64_t)(((__int128)ARGUMENT(arguments, 0).j * ARGUMENT(arguments, 2).j) >> 64));
}

#define OF_BITS(name, Type, expression)                \
    static Slot name(Thread *self, Slot *arguments)    \
    {                                                  \
        Type bits = (Type)ARGUMENT(arguments, 0).bits; \
        return (Slot){.bits = (Type)(expression)};     \
    }

OF_BITS(int_leading_zeros, uint32_t, bits == 0 ? 32 : __builtin_clz(bits))
OF_BITS(int_trailing_zeros, uint32_t, bits == 0 ? 32 : __builtin_ctz(bits))
OF_BITS(int_bit_count, uint32_t, __builtin_popcount(bits))
OF_BITS(int_reverse_bytes, uint32_t, __builtin_bswap32(bits))
OF_BITS(long_leading_zeros, uint64_t, bits == 0 ? 64 : __builtin_clzll(bits))
OF_BITS(long_trailing_zeros, uint64_t, bits == 0 ? 64 : __builtin_ctzll(bits))
OF_BITS(long_bit_count, uint64_t, __builtin_popcountll(bits))
OF_BITS(long_reverse_bytes, uint64_t, __builtin_bswap64(bits))

#define MATH "java/lang/Math"
#define INTEGER "java/lang/Integer"
#define LONG "java/lang/Long"

const Binding math_intrinsics[] = {
    {MATH, "sqrt", "(D)D", .operation = OP_dsqrt},
    {"java/lang/StrictMath", "sqrt", "(D)D", .operation = OP_dsqrt},
    {MATH, "min", "(II)I", .operation = OP_imin},
    {MATH, "max", "(II)I", .operation = OP_imax},
    {"java/lang/Float", "floatToRawIntBits", "(F)I", .operation = OP_move},
    {"java/lang/Float", "intBitsToFloat", "(I)F", .operation = OP_move},
    {"java/lang/Double", "doubleToRawLongBits", "(D)J", .operation = OP_move},
    {"java/lang/Double", "longBitsToDouble", "(J)D", .operation = OP_move},
    {MATH, "sin", "(D)D", .function = math_sin},
    {MATH, "cos", "(D)D", .function = math_cos},
    {MATH, "tan", "(D)D", .function = math_tan},
    {MATH, "exp", "(D)D", .function = math_exp},
    {MATH, "log", "(D)D", .function = math_log},
    {MATH, "pow", "(DD)D", .function = math_pow},
    {MATH, "floor", "(D)D", .function = math_floor},
    {MATH, "ceil", "(D)D", .function = math_ceil},
    {MATH, "rint", "(D)D", .function = math_rint},
    {MATH, "abs", "(D)D", .function = math_fabs},
    {MATH, "fma", "(DDD)D", .function = math_fma},
    {MATH, "fma", "(FFF)F", .function = math_fmaf},
    {MATH, "multiplyHigh", "(JJ)J", .function = multiply_high},
    {INTEGER, "numberOfLeadingZeros", "(I)I", .function = int_leading_zeros},
    {INTEGER, "numberOfTrailingZeros", "(I)I", .function = int_trailing_zeros},
    {INTEGER, "bitCount", "(I)I", .function = int_bit_count},
    {INTEGER, "reverseBytes", "(I)I", .function = int_reverse_bytes},
    {LONG, "numberOfLeadingZeros", "(J)I", .function = long_leading_zeros},
    {LONG, "numberOfTrailingZeros", "(J)I", .function = long_trailing_zeros},
    {LONG, "bitCount", "(J)I", .function = long_bit_count},
    {LONG, "reverseBytes", "(J)J", .function = long_reverse_bytes},
    {0},
};
