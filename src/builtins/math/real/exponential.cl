/* Exponentials and logarithms. */
#include "builtins/math/exp_log.h"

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

OVERLOAD real log(real x)
{
    return log_of_parts(reduce_for_log(x));
}

/* A change of base magnifies errors, so these two keep the small part apart until the end. */
OVERLOAD real log2(real x)
{
    struct reduced parts = reduce_for_log(x);
    return mul_add(add_log1p_excess(parts.rest, -0.0f), M_LOG2E, fused(parts.rest, M_LOG2E, parts.exponent));
}

OVERLOAD real log10(real x)
{
    struct reduced parts = reduce_for_log(x);
    real small = mul_add(add_log1p_excess(parts.rest, -0.0f), M_LOG10E, parts.exponent * LOG10_2_LOW);
    return mul_add(parts.exponent, LOG10_2_HIGH, fused(parts.rest, M_LOG10E, small));
}

OVERLOAD real log1p(real x)
{
    return with_sign(log_of_parts(reduce_for_log1p(x)), x);
}
