/* The steps of the logarithm, for the functions that are built on it. */
#pragma once
#include "builtins/math/octaves.h"

INLINE struct reduced reduce_normal_for_log(real x)
{
    real_bits shifted = bits_of(x) + (bits_of(1) - bits_of(0.75f));
    real mantissa = from_bits((shifted & (EXPONENT_UNIT - 1)) + bits_of(0.75f));
    return (struct reduced){exponent_field(shifted) - EXPONENT_BIAS, mantissa - 1};
}

/* x = 2^exponent (1 + rest), where -1/4 <= rest < 1/2. For 0 and infinity the exponent is infinite and
 * the rest is finite. Below 0 the exponent is a NaN. So logarithms need no special cases of their own. */
INLINE struct reduced reduce_for_log(real x)
{
    if (__weft_target_has_exponent_instructions()) {
        real mantissa = LANEWISE(getmant)(x);
        return (struct reduced){LANEWISE(getexp)(x) - LANEWISE(getexp)(mantissa), mantissa - 1};
    }
    struct reduced parts = reduce_normal_for_log(x);
    if (RARELY(!(x >= SMALLEST_NORMAL && x < INFINITY))) {
        parts = reduce_normal_for_log(x * EXPONENT_UNIT);
        real exponent = x == 0 ? -INFINITY : x < INFINITY ? parts.exponent - FRACTION_BITS : x;
        parts.exponent = x >= 0 ? exponent : NAN;
    }
    return parts;
}

/* log1p(x) - x + addend, for x from -1/4 to 1/2. */
INLINE real add_log1p_excess(real x, real addend)
{
    if (!IS_DOUBLE)
        return mul_add(POLYNOMIAL(log, x), x * x, addend);
    /* log1p(x) is 2 atanh(ratio). Since 2 ratio = x - x ratio, the division's error hardly counts. */
    real ratio = x / (2 + x), square = ratio * ratio;
    return mul_add(mul_add(POLYNOMIAL(log, square), square, -x), ratio, addend);
}

INLINE real log_of_parts(struct reduced parts)
{
    return mul_add(parts.exponent, M_LN2, add_log1p_excess(parts.rest, parts.rest));
}

/* Reduces 1 + x without rounding the sum. */
INLINE struct reduced reduce_for_log1p(real x)
{
    real exponent = reduce_for_log(1 + x).exponent;
    real rest = scale(x, -exponent) + (scale(1, -exponent) - 1);
    return (struct reduced){exponent, is_infinite(exponent) ? 0 : rest};
}
