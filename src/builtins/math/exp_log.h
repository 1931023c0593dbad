/* The argument reductions that exponentials, logarithms and their relatives share. */
#pragma once
#include "builtins/math/real.h"

/* Each high part has so few bits that its product with an exponent is exact. */
#define LN2_HIGH PICK(0x1.62e4p-1f, 0x1.62e42fefa38p-1)
#define LN2_LOW PICK(0x1.7f7d1cp-20f, 0x1.ef35793c7673p-45)
#define LOG10_2_HIGH PICK(0x1.344p-2f, 0x1.34413509f78p-2)
#define LOG10_2_LOW PICK(0x1.3509f8p-18f, 0x1.fef311f12b358p-46)
#define LOG2_10 PICK(0x1.a934fp1f, 0x1.a934f0979a371p1)

/* Beyond these, exp2 and exp give 0 or infinity. */
#define EXP2_LIMIT PICK(160.0f, 1100.0)
#define EXP_LIMIT PICK(110.0f, 760.0)

/* An integer exponent of 2, and what is left once it has been taken out. */
struct reduced {
    real exponent, rest;
};

/* With AVX-512, a double's exponent may count in sixteenths. Their powers come from a table that fits two
 * registers, and the polynomial is half as long. */
#define HAS_EXP_TABLE (IS_DOUBLE && __weft_target_has_avx512())
#define EXP_ROUNDER (HAS_EXP_TABLE ? ROUNDER / 16 : ROUNDER)

/* x factor, rounded as `rounder` rounds. */
INLINE real round_product(real x, real factor, real rounder)
{
    return mul_add(x, factor, rounder) - rounder;
}

/* exp(x) = 2^exponent exp(rest), where |rest| <= log(2) / 2. */
INLINE struct reduced reduce_for_exp(real x, real rounder)
{
    real exponent = round_product(x, M_LOG2E, rounder);
    return (struct reduced){exponent, mul_add(exponent, -LN2_LOW, mul_add(exponent, -LN2_HIGH, x))};
}

INLINE real exp_from_table(real exponent, real rest)
{
    real power = LANEWISE(lookup)(sixteenth_powers, bits_of(exponent + ROUNDER / 16));
    return LANEWISE(scalef)(mul_add(POLYNOMIAL(short_exp, rest), rest * power, power), exponent);
}

/* 2^exponent base^rest, for an exponent that was rounded by EXP_ROUNDER. */
#define EXP_OF_PARTS(name, log_of_base, exponent, rest)                     \
    (HAS_EXP_TABLE ? exp_from_table(exponent, (rest) * (real)(log_of_base)) \
                   : scale(mul_add(POLYNOMIAL(name, rest), rest, 1), exponent))

/* exp(x), for |x| up to EXP_LIMIT. */
INLINE real exp_in_range(real x)
{
    struct reduced parts = reduce_for_exp(x, EXP_ROUNDER);
    return EXP_OF_PARTS(exp, 1, parts.exponent, parts.rest);
}

INLINE real exp2_of_parts(real exponent, real rest)
{
    return EXP_OF_PARTS(exp2, M_LN2, exponent, rest);
}

INLINE real exp2_in_range(real x)
{
    real exponent = HAS_EXP_TABLE ? round_product(x, 1, EXP_ROUNDER) : nearest_integer(x);
    return exp2_of_parts(exponent, x - exponent);
}

/* expm1(x), for |x| up to log(2) / 2. */
INLINE real expm1_near_zero(real x)
{
    return mul_add(POLYNOMIAL(expm1, x), x * x, x);
}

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
    if (__weft_target_has_avx512()) {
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

/* Between these exponents, the errors of repeated multiplication stay below 16 ulp. */
#define LOWEST_SMALL_EXPONENT (-8)
#define HIGHEST_SMALL_EXPONENT 16

INLINE bool is_small_exponent(real y)
{
    return y == at_least(at_most(nearest_integer(y), HIGHEST_SMALL_EXPONENT), LOWEST_SMALL_EXPONENT);
}

/* When n is known to the compiler, only the multiplications that it needs remain. */
INLINE real small_power(real x, int n)
{
    real square = n < 0 ? 1 / x : x, result = 1;
    int count = __builtin_elementwise_abs(n);
#pragma unroll
    for (int bit = 1; bit <= HIGHEST_SMALL_EXPONENT; bit *= 2) {
        result = (count & bit) != 0 ? result * square : result;
        square *= square;
    }
    return result;
}
