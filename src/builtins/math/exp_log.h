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

/* With AVX-512, a table in two registers divides each octave, and the polynomials are half as long. */
#define HAS_TABLES __weft_target_has_avx512()
#define TABLE_ENTRIES PICK(32, 16)

/* Adding this rounds an exponent to a step of the table, whose index then stands in the low bits. */
#define EXP_ROUNDER (HAS_TABLES ? ROUNDER / TABLE_ENTRIES : ROUNDER)

/* x - exponent log(2). */
INLINE real without_octaves(real x, real exponent)
{
    return mul_add(exponent, -LN2_LOW, mul_add(exponent, -LN2_HIGH, x));
}

/* exp(x) = 2^exponent exp(rest), where |rest| <= log(2) / 2. */
INLINE struct reduced reduce_for_exp(real x)
{
    real exponent = mul_add(x, M_LOG2E, ROUNDER) - ROUNDER;
    return (struct reduced){exponent, without_octaves(x, exponent)};
}

/* Beside a huge exponent a rest means nothing, but it must not spoil the 0 or the infinity. */
INLINE real tame_rest(real rest)
{
    return HAS_TABLES ? LANEWISE(range)(rest, 0.25f) : rest;
}

/* 2^exponent (1 + slope rest), where `rounded` is the exponent plus EXP_ROUNDER. */
INLINE real assemble_exp(real rounded, real slope, real rest)
{
    real exponent = rounded - EXP_ROUNDER;
    if (HAS_TABLES) {
        real power = LANEWISE(lookup)(table_of_powers, bits_of(rounded));
        return scale(mul_add(slope, rest * power, power), exponent);
    }
    real significand = mul_add(slope, rest, 1);
    real result = from_bits(bits_of(significand) + (bits_of(rounded) << FRACTION_BITS));
    if (RARELY(!(magnitude(exponent) < EXPONENT_BIAS - 2)))
        result = scale(magnitude(exponent) > EXP2_LIMIT ? 1 : significand, limit_size(exponent, EXP2_LIMIT));
    return result;
}

/* 2^exponent name(rest), for exp, exp2 or exp10. */
#define EXP_OF_PARTS(name, rounded, rest) \
    assemble_exp(rounded, HAS_TABLES ? POLYNOMIAL(short_##name, rest) : POLYNOMIAL(name, rest), rest)

INLINE real exponential(real x)
{
    real rounded = mul_add(x, M_LOG2E, EXP_ROUNDER);
    real rest = tame_rest(without_octaves(x, rounded - EXP_ROUNDER));
    return EXP_OF_PARTS(exp, rounded, rest);
}

/* The rest of a huge x needs no taming: it is far smaller than x, the polynomial has no zero, and an infinite
 * exponent overrides a NaN. */
INLINE real binary_exponential(real x)
{
    real rounded = x + EXP_ROUNDER, rest = x - (rounded - EXP_ROUNDER);
    return EXP_OF_PARTS(exp2, rounded, rest);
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
