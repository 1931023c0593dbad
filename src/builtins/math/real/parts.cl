/* Rounding to integers, and taking numbers apart. All of it is exact. */
#include "builtins/math/real.h"

#define DEFINE_ROUNDING(name) DEFINE_UNARY(real, name, real, __builtin_elementwise_##name(x))

DEFINE_ROUNDING(ceil)
DEFINE_ROUNDING(floor)
DEFINE_ROUNDING(rint)
DEFINE_ROUNDING(round)
DEFINE_ROUNDING(trunc)

OVERLOAD real fract(real x, real *whole)
{
    *whole = integer_below(x);
    real fraction = at_most(x - integer_below(x), from_bits(bits_of(1) - 1));
    return x == 0 || is_infinite(x) ? with_sign(0, x) : fraction;
}

OVERLOAD real modf(real x, real *whole)
{
    real truncated = __builtin_elementwise_trunc(x);
    *whole = truncated;
    return with_sign(is_infinite(x) ? 0 : x - truncated, x);
}

OVERLOAD real logb(real x)
{
    return exponent_of(x);
}

OVERLOAD int ilogb(real x)
{
    real exponent = exponent_of(x);
    return exponent < INFINITY ? (int)at_least(exponent, FP_ILOGB0) : FP_ILOGBNAN;
}

OVERLOAD real frexp(real x, int *exponent_out)
{
    real exponent = exponent_of(x) + 1;
    exponent = magnitude(exponent) < INFINITY ? exponent : 0;
    *exponent_out = exponent;
    return scale(x, -exponent);
}

INLINE real nearest_normal_exponent(real n)
{
    return at_least(at_most(n, EXPONENT_BIAS), 1 - EXPONENT_BIAS);
}

OVERLOAD real ldexp(real x, int n)
{
    if (__weft_target_has_exponent_instructions())
        return scale(x, n);
    /* The largest step comes last. If an earlier one has to round, the result is 0 anyway. */
    real last = nearest_normal_exponent(n);
    if (RARELY(last != n)) {
        real middle = nearest_normal_exponent(n - last);
        x = x * power_of_two(nearest_normal_exponent(n - last - middle)) * power_of_two(middle);
    }
    return x * power_of_two(last);
}
