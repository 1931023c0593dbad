/* Exponentials. */
#include "builtins/math/exponential.h"

OVERLOAD real exp(real x)
{
    return exponential(x);
}

OVERLOAD real exp2(real x)
{
    return binary_exponential(x);
}

OVERLOAD real exp10(real x)
{
    real rounded = mul_add(x, LOG2_10, EXP_ROUNDER), exponent = rounded - EXP_ROUNDER;
    real rest = tame_rest(mul_add(exponent, -LOG10_2_LOW, mul_add(exponent, -LOG10_2_HIGH, x)));
    return EXP_OF_PARTS(exp10, rounded, rest);
}

OVERLOAD real expm1(real x)
{
    struct reduced parts = reduce_for_exp(at_least(at_most(x, EXP_LIMIT), -REAL_BITS));
    real offset = 1 - power_of_two(-at_most(parts.exponent, REAL_BITS));
    return with_sign(scale(expm1_near_zero(parts.rest) + offset, parts.exponent), x);
}
