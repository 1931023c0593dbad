/* Sine, cosine and tangent, of radians and of half turns. */
#include "builtins/math/real.h"

/* Pi in three parts. All are positive, which keeps the sign of a zero. */
#define PI_HIGH PICK(0x1.921fb4p1f, 0x1.921fb54442d18p1)
#define PI_MIDDLE PICK(0x1.4442dp-23f, 0x1.1a62633145c06p-53)
#define PI_LOW PICK(0x1.84698ap-47f, 0x1.c1cd129024e09p-106)

/* Such an angle needs more of pi than that, and goes to SLEEF. */
INLINE bool is_huge(real angle)
{
    return magnitude(angle) > PICK(0x1p17f, 0x1p32);
}

/* angle - count pi share, where `share` is a power of 2. */
INLINE real subtract_pi(real angle, real count, real share)
{
    angle = fused(count, -PI_HIGH * share, angle);
    angle = fused(count, -PI_MIDDLE * share, angle);
    return mul_add(count, -PI_LOW * share, angle);
}

/* Adding 0 makes the product +0 where it would be -0, so that sin(-0) is -0. */
#define SINE(name, angle, square) mul_add(mul_add(POLYNOMIAL(name, square), square, 0), angle, angle)

/* sin(angle + count pi), where |angle| <= pi / 2 and `count` stands in the low bits of `rounded`. */
INLINE real sin_of_parts(real angle, real rounded)
{
    real square = angle * angle;
    real sine = limit_size(SINE(sin, angle, square), 1); /* rounding could carry it past 1 */
    return flip_sign(sine, bits_of(rounded) << (REAL_BITS - 1));
}

OVERLOAD real sin(real x)
{
    real rounded = mul_add(x, M_1_PI, ROUNDER);
    real result = sin_of_parts(subtract_pi(x, rounded - ROUNDER, 1), rounded);
    if (RARELY(is_huge(x)))
        result = LANEWISE(sin)(x);
    return result;
}

OVERLOAD real cos(real x)
{
    real size = magnitude(x), rounded = mul_add(size, M_1_PI, 0.5f) + ROUNDER;
    real result = sin_of_parts(subtract_pi(size, rounded - ROUNDER - 0.5f, 1), rounded);
    if (RARELY(is_huge(x)))
        result = LANEWISE(cos)(x);
    return result;
}

/* An angle, as a count of quarter turns and the sine and cosine of the rest. */
struct quadrant {
    real_bits count;
    real sine, cosine;
};

INLINE struct quadrant find_quadrant(real x)
{
    real rounded = mul_add(x, M_2_PI, ROUNDER);
    real angle = subtract_pi(x, rounded - ROUNDER, 0.5f), square = angle * angle;
    return (struct quadrant){bits_of(rounded), SINE(short_sin, angle, square),
                             mul_add(POLYNOMIAL(short_cos, square), square, 1)};
}

OVERLOAD real sincos(real x, real *cosine_out)
{
    struct quadrant at = find_quadrant(x);
    bool is_odd = at.count & 1;
    real sine = flip_sign(is_odd ? at.cosine : at.sine, at.count << (REAL_BITS - 2));
    real cosine = flip_sign(is_odd ? at.sine : at.cosine, (at.count + 1) << (REAL_BITS - 2));
    if (RARELY(is_huge(x))) {
        sine = LANEWISE(sin)(x);
        cosine = LANEWISE(cos)(x);
    }
    *cosine_out = cosine;
    return sine;
}

OVERLOAD real tan(real x)
{
    struct quadrant at = find_quadrant(x);
    bool is_odd = at.count & 1;
    real result = (is_odd ? -at.cosine : at.sine) / (is_odd ? at.sine : at.cosine);
    if (RARELY(is_huge(x)))
        result = LANEWISE(tan)(x);
    return result;
}

/* x less the nearest even integer. */
INLINE real reduce_half_turns(real x)
{
    return mul_add(nearest_integer(0.5f * x), -2, x);
}

INLINE real sinpi_near_zero(real x)
{
    real sine = POLYNOMIAL(sinpi, x * x) * x;
    return __weft_target_has_fma() ? sine : limit_size(sine, 1); /* only unfused rounding passes 1 */
}

INLINE real sine_of_half_turns(real x)
{
    real rest = reduce_half_turns(magnitude(x));
    return flip_sign(sinpi_near_zero(at_least(at_most(rest, 1 - rest), -1 - rest)), bits_of(x));
}

INLINE real cosine_of_half_turns(real x)
{
    return sinpi_near_zero(0.5f - magnitude(reduce_half_turns(x)));
}

OVERLOAD real sinpi(real x)
{
    return sine_of_half_turns(x);
}

OVERLOAD real cospi(real x)
{
    return cosine_of_half_turns(x);
}

OVERLOAD real tanpi(real x)
{
    return sine_of_half_turns(x) / cosine_of_half_turns(x);
}
