/* The steps of the exponential, for the functions that are built on it. */
#pragma once
#include "builtins/math/octaves.h"

/* Beyond these, exp2 and exp give 0 or infinity. */
#define EXP2_LIMIT PICK(160.0f, 1100.0)
#define EXP_LIMIT PICK(110.0f, 760.0)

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
