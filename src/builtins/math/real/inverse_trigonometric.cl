/* Arcsine, arccosine and arctangent, in radians and in half turns. */
#include "builtins/math/real.h"

/* How a result is measured: what one radian and one half turn come to. */
struct unit {
    real radian, half_turn;
};
#define RADIANS ((struct unit){1, M_PI})
#define HALF_TURNS ((struct unit){M_1_PI, 1})

/* asin(size) up to 1/2, and acos(size) / 2 above. */
INLINE real folded_arcsine(real size)
{
    bool is_folded = size > 0.5f;
    real square = is_folded ? mul_add(size, -0.5f, 0.5f) : size * size;
    real sine = is_folded ? square_root(square) : size;
    return mul_add(POLYNOMIAL(asin, square), square * sine, sine);
}

INLINE real arcsine(real x, struct unit unit)
{
    real size = magnitude(x), angle = folded_arcsine(size);
    return with_sign(size > 0.5f ? mul_add(angle, -2 * unit.radian, unit.half_turn / 2) : angle * unit.radian,
                     x);
}

INLINE real arccosine(real x, struct unit unit)
{
    real size = magnitude(x), angle = with_sign(folded_arcsine(size), x);
    if (size > 0.5f)
        return mul_add(angle, 2 * unit.radian, x < 0 ? unit.half_turn : 0);
    return mul_add(angle, -unit.radian, unit.half_turn / 2);
}

INLINE real small_arctangent(real slope)
{
    real square = slope * slope;
    return mul_add(POLYNOMIAL(atan, square), square * slope, slope);
}

/* For slopes from 0 to 1. Turning back by an eighth of a turn spares a double seven terms. */
INLINE real first_octant_angle(real slope)
{
    if (!IS_DOUBLE)
        return small_arctangent(slope);
    bool is_turned = slope > M_SQRT2 - 1;
    real turned = (slope - 1) / (slope + 1), angle = small_arctangent(is_turned ? turned : slope);
    return is_turned ? angle + (real)M_PI_4 : angle;
}

/* The angle of a point with no negative coordinate. */
INLINE real first_quadrant_angle(real y, real x, struct unit unit)
{
    bool is_steep = y > x;
    real angle = first_octant_angle((is_steep ? x : y) / (is_steep ? y : x));
    angle = is_steep ? mul_add(angle, -unit.radian, unit.half_turn / 2) : angle * unit.radian;
    return y == x ? unit.half_turn / 4 : angle;
}

INLINE real arctangent(real x, struct unit unit)
{
    return with_sign(first_quadrant_angle(magnitude(x), 1, unit), x);
}

INLINE real angle_of_point(real y, real x, struct unit unit)
{
    real angle = first_quadrant_angle(magnitude(y), magnitude(x), unit);
    angle = x == 0 && y == 0 ? 0 : angle;
    return with_sign(has_sign(x) ? unit.half_turn - angle : angle, y);
}

#define DEFINE_IN_UNIT(suffix, unit)            \
    OVERLOAD real asin##suffix(real x)          \
    {                                           \
        return arcsine(x, unit);                \
    }                                           \
    OVERLOAD real acos##suffix(real x)          \
    {                                           \
        return arccosine(x, unit);              \
    }                                           \
    OVERLOAD real atan##suffix(real x)          \
    {                                           \
        return arctangent(x, unit);             \
    }                                           \
    OVERLOAD real atan2##suffix(real y, real x) \
    {                                           \
        return angle_of_point(y, x, unit);      \
    }

DEFINE_IN_UNIT(, RADIANS)
DEFINE_IN_UNIT(pi, HALF_TURNS)
