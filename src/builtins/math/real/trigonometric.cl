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

/* x = (count - offset) share pi + angle, where the integer `count` stands in the low bits of `rounded`. */
struct reduced_angle {
    real rounded, angle;
};

#define PIECE_COUNT (sizeof inverse_pi_pieces / sizeof(double))

/* Each product with a piece of 1 / pi is exact, so its whole turns can be dropped. After Payne and Hanek,
 * Radian Reduction for Trigonometric Functions, 1983. */
INLINE struct reduced_angle reduce_huge_float(double x, double share, double offset)
{
    double count = 0, rest = offset;
#pragma nounroll
    for (size_t i = 0; i < PIECE_COUNT; i++) {
        double product = x * (inverse_pi_pieces[i] / share);
        rest += product - 4 * __builtin_elementwise_rint(product / 4);
        count += __builtin_elementwise_rint(rest);
        rest -= __builtin_elementwise_rint(rest);
    }
    return (struct reduced_angle){(real)count + ROUNDER, rest * (M_PI * share)};
}

/* A count, and a rest of at most 1/2 in two words. */
struct turns {
    real count, high, low;
};

INLINE struct turns add_turns(struct turns turns, real term)
{
    term -= 4 * nearest_integer(term / 4);
    real sum = turns.high + term, low = turns.low + sum_error(turns.high, term, sum);
    real whole = nearest_integer(sum), rest = sum - whole, high = rest + low;
    return (struct turns){turns.count + whole, high, rest - high + low};
}

/* The same, where each product takes two words. The pieces are scaled up, or the last would underflow. */
INLINE struct reduced_angle reduce_huge_double(real x, real share, real offset)
{
    struct turns turns = {0, offset, 0};
    real scaled = x * (real)0x1p-256 / share, product = 1;
#pragma nounroll
    for (size_t i = 0; i < PIECE_COUNT && magnitude(product) > 0x1p-70f; i++) {
        product = scaled * inverse_pi_pieces[i];
        turns = add_turns(add_turns(turns, product), fused(scaled, inverse_pi_pieces[i], -product));
    }
    real small = mul_add(turns.high, PI_MIDDLE, turns.low * PI_HIGH);
    return (struct reduced_angle){turns.count + ROUNDER, fused(turns.high, PI_HIGH, small) * share};
}

/* `share` is 1 or 1/2, and `offset` is 0 or 1/2. After Cody and Waite. */
INLINE struct reduced_angle reduce_angle(real x, real share, real offset)
{
    real factor = M_1_PI / share;
    real rounded = offset == 0 ? mul_add(x, factor, ROUNDER) : mul_add(x, factor, offset) + ROUNDER;
    real multiple = rounded - ROUNDER - offset;
    real rest = fused(multiple, -PI_MIDDLE * share, fused(multiple, -PI_HIGH * share, x));
    struct reduced_angle reduced = {rounded, mul_add(multiple, -PI_LOW * share, rest)};
    if (RARELY(is_huge(x)))
        reduced = IS_DOUBLE ? reduce_huge_double(x, share, offset) : reduce_huge_float(x, share, offset);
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
    return shifted_sine(x, 0);
}

OVERLOAD real cos(real x)
{
    return shifted_sine(magnitude(x), 0.5f);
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
    *cosine_out = flip_sign(is_odd ? at.sine : at.cosine, (at.count + 1) << (REAL_BITS - 2));
    return flip_sign(is_odd ? at.cosine : at.sine, at.count << (REAL_BITS - 2));
}

OVERLOAD real tan(real x)
{
    struct quadrant at = find_quadrant(x);
    bool is_odd = at.count & 1;
    return (is_odd ? -at.cosine : at.sine) / (is_odd ? at.sine : at.cosine);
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
