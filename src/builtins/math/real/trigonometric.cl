/* Sine, cosine and tangent. Kernels that want one of the first two nearly always want both, so they all take
 * the same steps, which the compiler then makes once. */
#include "builtins/math/real.h"

/* Pi / 2 in three parts. All are positive, which keeps the sign of a zero. */
#define QUARTER_HIGH PICK(0x1.921fb4p0f, 0x1.921fb54442d18p0)
#define QUARTER_MIDDLE PICK(0x1.4442dp-24f, 0x1.1a62633145c06p-54)
#define QUARTER_LOW PICK(0x1.84698ap-48f, 0x1.c1cd129024e09p-107)

/* A larger angle needs more of pi than that. */
#define HUGE_ANGLE PICK(0x1p17f, 0x1p32)
#define PIECE_COUNT (sizeof two_over_pi_pieces / sizeof(double))

/* A count of quarter turns plus ROUNDER, and the angle that is left. A struct would be returned in memory. */
typedef VECTOR(REAL, 2) reduced_angle;

/* Each product with a piece of 2 / pi is exact, so its whole turns can be dropped. After Payne and Hanek,
 * Radian Reduction for Trigonometric Functions, 1983. */
INLINE reduced_angle reduce_huge_float(double x)
{
    double count = 0, rest = 0;
#pragma nounroll
    for (size_t i = 0; i < PIECE_COUNT; i++) {
        double product = x * two_over_pi_pieces[i];
        rest += product - 4 * __builtin_elementwise_rint(product / 4);
        count += __builtin_elementwise_rint(rest);
        rest -= __builtin_elementwise_rint(rest);
    }
    return (reduced_angle)((real)count + ROUNDER, (real)(rest * M_PI_2));
}

/* A count, and a rest of at most 1/2 in two words. */
struct quarters {
    real count, high, low;
};

INLINE struct quarters add_quarters(struct quarters so_far, real term)
{
    term -= 4 * nearest_integer(term / 4);
    real sum = so_far.high + term, low = so_far.low + sum_error(so_far.high, term, sum);
    real whole = nearest_integer(sum), rest = sum - whole, high = rest + low;
    return (struct quarters){so_far.count + whole, high, rest - high + low};
}

/* The same, where each product takes two words. The pieces are scaled up, or the last would underflow. */
INLINE reduced_angle reduce_huge_double(real x)
{
    struct quarters sum = {0, 0, 0};
    real scaled = x * (real)0x1p-256, product = 1;
#pragma nounroll
    for (size_t i = 0; i < PIECE_COUNT && magnitude(product) > 0x1p-70f; i++) {
        product = scaled * two_over_pi_pieces[i];
        sum = add_quarters(add_quarters(sum, product), fused(scaled, two_over_pi_pieces[i], -product));
    }
    real small = mul_add(sum.high, QUARTER_MIDDLE, sum.low * QUARTER_HIGH);
    return (reduced_angle)(sum.count + ROUNDER, fused(sum.high, QUARTER_HIGH, small));
}

/* After Cody and Waite. Being a const function lets lower/inline.c merge the calls on one angle. */
static __attribute__((const)) reduced_angle reduce_angle(real x)
{
    real rounded = mul_add(x, M_2_PI, ROUNDER), count = rounded - ROUNDER;
    real angle = mul_add(count, -QUARTER_LOW, fused(count, -QUARTER_MIDDLE, fused(count, -QUARTER_HIGH, x)));
    if (RARELY(magnitude(x) > HUGE_ANGLE)) {
        reduced_angle reduced = IS_DOUBLE ? reduce_huge_double(x) : reduce_huge_float(x);
        rounded = reduced.s0;
        angle = reduced.s1;
    }
    return (reduced_angle)(rounded, angle);
}

struct point {
    real sine, cosine;
};

INLINE struct point point_on_circle(real x)
{
    reduced_angle reduced = reduce_angle(x);
    real_bits quarters = bits_of(reduced.s0);
    real angle = reduced.s1, square = angle * angle;
    /* Adding 0 makes the cube +0 where it would be -0, so that sin(-0) is -0. */
    real sine = mul_add(POLYNOMIAL(sin, square), mul_add(square, angle, 0), angle);
    real cosine = mul_add(POLYNOMIAL(cos, square), square, 1);
    bool is_odd = quarters & 1;
    return (struct point){flip_sign(is_odd ? cosine : sine, quarters << (REAL_BITS - 2)),
                          flip_sign(is_odd ? sine : cosine, (quarters + 1) << (REAL_BITS - 2))};
}

OVERLOAD real sin(real x)
{
    return point_on_circle(x).sine;
}

OVERLOAD real cos(real x)
{
    return point_on_circle(x).cosine;
}

OVERLOAD real sincos(real x, real *cosine)
{
    struct point point = point_on_circle(x);
    *cosine = point.cosine;
    return point.sine;
}

OVERLOAD real tan(real x)
{
    struct point point = point_on_circle(x);
    return point.sine / point.cosine;
}
