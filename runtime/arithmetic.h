/* runtime/arithmetic.h: the places where Java's arithmetic differs from C's (JVMS 6.5). No GC. */
#pragma once

#include "core/base.h"

#include <math.h>

/* Java wraps where C's signed arithmetic is undefined, and takes shift counts modulo the width. The divisor
 * is not zero. MIN_VALUE / -1 wraps too, where x86 would trap. */
#define INTEGER_ARITHMETIC(prefix, Signed, Unsigned, shift_mask)      \
    ALWAYS_INLINE Signed java_##prefix##add(Signed a, Signed b)       \
    {                                                                 \
        return (Signed)((Unsigned)a + (Unsigned)b);                   \
    }                                                                 \
    ALWAYS_INLINE Signed java_##prefix##sub(Signed a, Signed b)       \
    {                                                                 \
        return (Signed)((Unsigned)a - (Unsigned)b);                   \
    }                                                                 \
    ALWAYS_INLINE Signed java_##prefix##mul(Signed a, Signed b)       \
    {                                                                 \
        return (Signed)((Unsigned)a * (Unsigned)b);                   \
    }                                                                 \
    ALWAYS_INLINE Signed java_##prefix##div(Signed a, Signed b)       \
    {                                                                 \
        return unlikely(b == -1) ? java_##prefix##sub(0, a) : a / b;  \
    }                                                                 \
    ALWAYS_INLINE Signed java_##prefix##rem(Signed a, Signed b)       \
    {                                                                 \
        return unlikely(b == -1) ? 0 : a % b;                         \
    }                                                                 \
    ALWAYS_INLINE Signed java_##prefix##shl(Signed a, int32_t count)  \
    {                                                                 \
        return (Signed)((Unsigned)a << (count & (shift_mask)));       \
    }                                                                 \
    ALWAYS_INLINE Signed java_##prefix##shr(Signed a, int32_t count)  \
    {                                                                 \
        return a >> (count & (shift_mask));                           \
    }                                                                 \
    ALWAYS_INLINE Signed java_##prefix##ushr(Signed a, int32_t count) \
    {                                                                 \
        return (Signed)((Unsigned)a >> (count & (shift_mask)));       \
    }

INTEGER_ARITHMETIC(i, int32_t, uint32_t, 31)
INTEGER_ARITHMETIC(l, int64_t, uint64_t, 63)

ALWAYS_INLINE int32_t java_lcmp(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* `unordered` is the result if either is NaN. Floats widen exactly, so they use these too. */
ALWAYS_INLINE int32_t java_dcmp(double a, double b, int32_t unordered)
{
    return isunordered(a, b) ? unordered : (a > b) - (a < b);
}

/* Conversions saturate, and NaN gives zero. */
ALWAYS_INLINE int32_t java_d2i(double value)
{
    if (likely(fabs(value) < 0x1p31))
        return (int32_t)value;
    if (isnan(value))
        return 0;
    return value > 0 ? INT32_MAX : INT32_MIN;
}

ALWAYS_INLINE int64_t java_d2l(double value)
{
    if (likely(fabs(value) < 0x1p63))
        return (int64_t)value;
    if (isnan(value))
        return 0;
    return value > 0 ? INT64_MAX : INT64_MIN;
}

/* fmod() finds a remainder one bit at a time. A quotient that a double holds exactly is right or one too
 * large, and either way the remainder that it leaves needs no rounding. */
static inline double remainder_of_fractions(double dividend, double divisor)
{
    double quotient = fabs(dividend / divisor);
    if (!(quotient < 0x1p53 && isfinite(divisor)))
        return fmod(dividend, divisor);
    double rest = fma(-(double)(int64_t)quotient, fabs(divisor), fabs(dividend));
    return copysign(rest < 0 ? rest + fabs(divisor) : rest, dividend);
}

/* Scripting languages keep their integers in doubles. */
static inline double java_drem(double dividend, double divisor)
{
    if (!(fabs(dividend) < 0x1p62 && fabs(divisor) < 0x1p62 && fabs(divisor) >= 1))
        return remainder_of_fractions(dividend, divisor);
    int64_t whole_dividend = (int64_t)dividend, whole_divisor = (int64_t)divisor;
    if ((double)whole_dividend != dividend || (double)whole_divisor != divisor)
        return remainder_of_fractions(dividend, divisor);
    return copysign((double)(whole_dividend % whole_divisor), dividend);
}

static inline double java_pow(double base, double exponent)
{
    if (exponent == 2) /* The compiler has these two in line, and must get the same. */
        return base * base;
    if (exponent == 0.5 && base > 0)
        return sqrt(base);
    bool undefined = isnan(exponent) || (fabs(base) == 1 && isinf(exponent)); /* C gives 1 for these. */
    return undefined ? NAN : pow(base, exponent);
}
