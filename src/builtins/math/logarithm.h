/* The steps of the logarithm, for the functions that are built on it. */
#pragma once
#include "builtins/math/octaves.h"

/* Where a mantissa starts, as AVX-512's instruction has it. */
#define LOWEST_MANTISSA 0.75f

/* What to take from the bits of a normal x to scale it into [lowest, 2 lowest). */
INLINE real_bits octaves_above(real x, real lowest)
{
    return (bits_of(x) - bits_of(lowest)) & -EXPONENT_UNIT;
}

INLINE struct reduced reduce_normal_for_log(real x, real lowest)
{
    return (struct reduced){signed_top_bits(bits_of(x) - bits_of(lowest)),
                            from_bits(bits_of(x) - octaves_above(x, lowest)) - 1};
}

/* x = 2^exponent (1 + rest), where lowest <= 1 + rest < 2 lowest. For 0 and infinity the exponent is infinite
 * and the rest is finite. Below 0 the exponent is a NaN. So logarithms need no special cases of their own. */
INLINE struct reduced reduce_by_bits(real x, real lowest)
{
    struct reduced parts = reduce_normal_for_log(x, lowest);
    if (RARELY(!lies_in(x, SMALLEST_NORMAL, INFINITY))) {
        parts = reduce_normal_for_log(x * EXPONENT_UNIT, lowest);
        real exponent = x == 0 ? -INFINITY : x < INFINITY ? parts.exponent - FRACTION_BITS : x;
        parts.exponent = x >= 0 ? exponent : NAN;
    }
    return parts;
}

/* The same, where -1/4 <= rest < 1/2. */
INLINE struct reduced reduce_for_log(real x)
{
    if (!__weft_target_has_exponent_instructions())
        return reduce_by_bits(x, LOWEST_MANTISSA);
    real mantissa = LANEWISE(getmant)(x);
    return (struct reduced){LANEWISE(getexp)(x) - LANEWISE(getexp)(mantissa), mantissa - 1};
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
    real sum = 1 + x;
    if (__weft_target_has_exponent_instructions()) {
        real exponent = reduce_for_log(sum).exponent;
        real rest = scale(x, -exponent) + (scale(1, -exponent) - 1);
        return (struct reduced){exponent, is_infinite(exponent) ? 0 : rest};
    }
    real factor = from_bits(bits_of(1) - octaves_above(sum, LOWEST_MANTISSA));
    struct reduced parts = {reduce_normal_for_log(sum, LOWEST_MANTISSA).exponent,
                            mul_add(x, factor, factor - 1)};
    if (RARELY(!lies_in(sum, SMALLEST_NORMAL, 1 / SMALLEST_NORMAL)))
        parts = reduce_for_log(sum);
    return parts;
}
