/* Exact remainders of division. */
#include "builtins/math/real.h"

/* One floating-point division finds a quotient of this many bits to within 1. */
#define STEP_BITS (FRACTION_BITS - 2)
#define QUOTIENT_BITS 7 /* that remquo reports */
#define LIFT PICK(0x1p46f, 0x1p104) /* makes the last bit of any number a normal one */

struct division {
    real quotient, rest;
};

/* Exact if the quotient is short and off by at most 1. No operand in this file is negative. */
INLINE struct division with_quotient(real dividend, real divisor, real quotient)
{
    return (struct division){quotient, IS_DOUBLE ? fma(-quotient, divisor, dividend)
                                                 : fused(-quotient, divisor, dividend)};
}

/* Rounds the quotient down. It must have at most STEP_BITS + 1 bits. */
INLINE struct division divide_once(real dividend, real divisor)
{
    struct division guess = with_quotient(dividend, divisor, integer_below(dividend / divisor));
    bool is_too_high = guess.rest < 0;
    real rest = is_too_high ? guess.rest + divisor : guess.rest;
    return (struct division){is_too_high ? guess.quotient - 1 : guess.quotient,
                             dividend < divisor ? dividend : rest};
}

/* Rounds the quotient down, for any operands. Of a long quotient, only the low QUOTIENT_BITS are right. */
static struct division divide_long(real dividend, real divisor)
{
    real lowest = exponent_of(divisor), mantissa = scale(divisor, -lowest);
    real excess = exponent_of(dividend) - lowest - STEP_BITS;
    while (excess > 0 && excess < INFINITY) {
        dividend = divide_once(dividend, scale(mantissa, lowest + at_least(excess, QUOTIENT_BITS))).rest;
        excess = exponent_of(dividend) - lowest - STEP_BITS;
    }
    return divide_once(dividend, divisor);
}

INLINE bool is_short(real quotient)
{
    return quotient < (real_bits)1 << STEP_BITS;
}

INLINE struct division round_to_nearest(struct division down, real divisor)
{
    real shortfall = divisor - down.rest;
    bool is_odd = bits_of(down.quotient + ROUNDER) & 1;
    bool goes_up = is_odd ? down.rest >= shortfall : down.rest > shortfall;
    return (struct division){goes_up ? down.quotient + 1 : down.quotient, goes_up ? -shortfall : down.rest};
}

/* Whether the rests on the way could be subnormal, and so lost. */
INLINE bool needs_lift(real divisor)
{
    return __weft_target_has_flushing() && divisor < SMALLEST_NORMAL * LIFT;
}

INLINE struct division divide_any(real dividend, real divisor, bool is_to_nearest)
{
    bool is_lifted = needs_lift(divisor);
    if (is_lifted) {
        divisor *= LIFT;
        dividend = divide_long(dividend, divisor).rest * LIFT;
    }
    struct division division = divide_long(dividend, divisor);
    if (is_to_nearest)
        division = round_to_nearest(division, divisor);
    return (struct division){division.quotient, is_lifted ? division.rest * (1 / LIFT) : division.rest};
}

INLINE struct division divide_down(real dividend, real divisor)
{
    struct division guess = with_quotient(dividend, divisor, integer_below(dividend / divisor));
    bool is_right = guess.rest >= 0 && is_short(guess.quotient);
    if (RARELY(!is_right || needs_lift(divisor)))
        guess = divide_any(dividend, divisor, false);
    return guess;
}

INLINE struct division divide_to_nearest(real dividend, real divisor)
{
    struct division guess = with_quotient(dividend, divisor, nearest_integer(dividend / divisor));
    bool is_right = 2 * magnitude(guess.rest) <= divisor && is_short(guess.quotient);
    if (RARELY(!is_right || needs_lift(divisor)))
        guess = divide_any(dividend, divisor, true);
    return guess;
}

OVERLOAD real fmod(real x, real y)
{
    return with_sign(divide_down(magnitude(x), magnitude(y)).rest, x);
}

OVERLOAD real remainder(real x, real y)
{
    return flip_sign(divide_to_nearest(magnitude(x), magnitude(y)).rest, bits_of(x));
}

OVERLOAD real remquo(real x, real y, int *quotient)
{
    struct division division = divide_to_nearest(magnitude(x), magnitude(y));
    int low_bits = bits_of(division.quotient + ROUNDER) % (1 << QUOTIENT_BITS);
    low_bits = is_nan(division.rest) ? 0 : low_bits;
    *quotient = has_sign(x) != has_sign(y) ? -low_bits : low_bits;
    return flip_sign(division.rest, bits_of(x));
}
