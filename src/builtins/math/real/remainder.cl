/* Exact remainders of division. */
#include "builtins/math/real.h"

/* One floating-point division finds a quotient of this many bits to within 1. */
#define STEP_BITS (FRACTION_BITS - 2)
#define QUOTIENT_BITS 7 /* that remquo reports */

struct division {
    real quotient, rest;
};

/* Rounds the quotient down. It must have at most STEP_BITS + 1 bits, and neither operand is negative. */
INLINE struct division divide_once(real dividend, real divisor)
{
    real quotient = integer_below(dividend / divisor);
    real rest = IS_DOUBLE ? __builtin_elementwise_fma(-quotient, divisor, dividend)
                          : fused(-quotient, divisor, dividend);
    struct division lower = {quotient - 1, rest + divisor};
    bool is_too_high = rest < 0;
    rest = is_too_high ? lower.rest : rest;
    return (struct division){is_too_high ? lower.quotient : quotient, dividend < divisor ? dividend : rest};
}

/* Long division, as far as divide_once needs it. The quotient's low bits are left as they were. */
static real shorten_dividend(real dividend, real divisor)
{
    real lowest = exponent_of(divisor), mantissa = scale(divisor, -lowest);
    bool is_defined = divisor > 0 && dividend < INFINITY;
    while (is_defined && exponent_of(dividend) > lowest + STEP_BITS) {
        real exponent = at_least(exponent_of(dividend) - STEP_BITS, lowest + QUOTIENT_BITS);
        dividend = divide_once(dividend, scale(mantissa, exponent)).rest;
    }
    return dividend;
}

/* Of a long quotient, only the low QUOTIENT_BITS are right. */
INLINE struct division divide(real dividend, real divisor)
{
    if (RARELY(dividend > divisor * ((real_bits)2 << STEP_BITS)))
        dividend = shorten_dividend(dividend, divisor);
    return divide_once(dividend, divisor);
}

INLINE struct division divide_to_nearest(real dividend, real divisor)
{
    struct division down = divide(dividend, divisor);
    real shortfall = divisor - down.rest;
    bool is_odd = bits_of(down.quotient + ROUNDER) & 1;
    bool goes_up = is_odd ? down.rest >= shortfall : down.rest > shortfall;
    return (struct division){goes_up ? down.quotient + 1 : down.quotient, goes_up ? -shortfall : down.rest};
}

OVERLOAD real fmod(real x, real y)
{
    return with_sign(divide(magnitude(x), magnitude(y)).rest, x);
}

OVERLOAD real remainder(real x, real y)
{
    return flip_sign(divide_to_nearest(magnitude(x), magnitude(y)).rest, bits_of(x));
}

OVERLOAD real remquo(real x, real y, int *quotient)
{
    struct division division = divide_to_nearest(magnitude(x), magnitude(y));
    int low_bits = is_nan(division.rest) ? 0 : bits_of(division.quotient + ROUNDER) % (1 << QUOTIENT_BITS);
    *quotient = has_sign(x) != has_sign(y) ? -low_bits : low_bits;
    return flip_sign(division.rest, bits_of(x));
}
