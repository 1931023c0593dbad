/* Sine, cosine and tangent, of radians and of half turns. */
#include "builtins/math/real.h"

/* Pi in three parts. All are positive, which keeps the sign of a zero. */
#define PI_HIGH PICK(0x1.921fb4p1f, 0x1.921fb54442d18p1)
#define PI_MIDDLE PICK(0x1.4442dp-23f, 0x1.1a62633145c06p-53)
#define PI_LOW PICK(0x1.84698ap-47f, 0x1.c1cd129024e09p-106)

/* Such an angle needs more of pi than that. */
INLINE bool is_huge(real x)
{
    return magnitude(x) > PICK(0x1p17f, 0x1p32);
}

/* A huge double would need a thousand bits, and is left to SLEEF. */
#define NEEDS_SLEEF(x) (IS_DOUBLE && RARELY(is_huge(x)))

/* x = (count - offset) share pi + angle, where the integer `count` stands in the low bits of `rounded`. */
struct reduced_angle {
    real rounded, angle;
};

/* Each product with a piece of 1 / pi is exact, so its whole turns can be dropped. After Payne and Hanek,
 * Radian Reduction for Trigonometric Functions, 1983. */
INLINE struct reduced_angle reduce_huge_float(double x, double share, double offset)
{
    double count = 0, rest = offset;
#pragma nounroll
    for (size_t i = 0; i < sizeof inverse_pi_pieces / sizeof(double); i++) {
        double product = x * (inverse_pi_pieces[i] / share);
        rest += product - 4 * __builtin_elementwise_rint(product / 4);
        count += __builtin_elementwise_rint(rest);
        rest -= __builtin_elementwise_rint(rest);
    }
    return (struct reduced_angle){(real)count + ROUNDER, rest * (M_PI * share)};
}

/* `share` is 1 or 1/2, and `offset` is 0 or 1/2. After Cody and Waite. */
INLINE struct reduced_angle reduce_angle(real x, real share, real offset)
{
    real factor = M_1_PI / share;
    real rounded = offset == 0 ? mul_add(x, factor, ROUNDER) : mul_add(x, factor, offset) + ROUNDER;
    real multiple = rounded - ROUNDER - offset;
    real rest = fused(multiple, -PI_MIDDLE * share, fused(multiple, -PI_HIGH * share, x));
    struct reduced_angle reduced = {rounded, mul_add(multiple, -PI_LOW * share, rest)};
    if (!IS_DOUBLE && RARELY(is_huge(x)))
        reduced = reduce_huge_float(x, share, offset);
    return reduced;
}

/* Adding 0 makes the product +0 where it would be -0, so that sin(-0) is -0. */
#define SINE(name, angle, square) mul_add(mul_add(POLYNOMIAL(name, square), square, 0), angle, angle)

/* sin(x + offset pi). */
INLINE real shifted_sine(real x, real offset)
{
    struct reduced_angle reduced = reduce_angle(x, 1, offset);
    real square = reduced.angle * reduced.angle;
    real sine = limit_size(SINE(sin, reduced.angle, square), 1); /* rounding could carry it past 1 */
    return flip_sign(sine, bits_of(reduced.rounded) << (REAL_BITS - 1));
}

OVERLOAD real sin(real x)
{
    real result = shifted_sine(x, 0);
    if (NEEDS_SLEEF(x))
        result = __weft_lanewise_sleef_sin_u35_double(x);
    return result;
}

OVERLOAD real cos(real x)
{
    real result = shifted_sine(magnitude(x), 0.5f);
    if (NEEDS_SLEEF(x))
        result = __weft_lanewise_sleef_cos_u35_double(x);
    return result;
}

/* An angle, as a count of quarter turns and the sine and cosine of the rest. */
struct quadrant {
    real_bits count;
    real sine, cosine;
};

INLINE struct quadrant find_quadrant(real x)
{
    struct reduced_angle reduced = reduce_angle(x, 0.5f, 0);
    real square = reduced.angle * reduced.angle;
    return (struct quadrant){bits_of(reduced.rounded), SINE(short_sin, reduced.angle, square),
                             mul_add(POLYNOMIAL(short_cos, square), square, 1)};
}

OVERLOAD real sincos(real x, real *cosine_out)
{
    struct quadrant at = find_quadrant(x);
    bool is_odd = at.count & 1;
    real sine = flip_sign(is_odd ? at.cosine : at.sine, at.count << (REAL_BITS - 2));
    real cosine = flip_sign(is_odd ? at.sine : at.cosine, (at.count + 1) << (REAL_BITS - 2));
    if (NEEDS_SLEEF(x)) {
        sine = __weft_lanewise_sleef_sin_u35_double(x);
        cosine = __weft_lanewise_sleef_cos_u35_double(x);
    }
    *cosine_out = cosine;
    return sine;
}

OVERLOAD real tan(real x)
{
    struct quadrant at = find_quadrant(x);
    bool is_odd = at.count & 1;
    real result = (is_odd ? -at.cosine : at.sine) / (is_odd ? at.sine : at.cosine);
    if (NEEDS_SLEEF(x))
        result = __weft_lanewise_sleef_tan_u35_double(x);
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
    bool may_pass_one = IS_DOUBLE || !__weft_target_has_fma(); /* fused floats happen not to */
    return may_pass_one ? limit_size(sine, 1) : sine;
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
