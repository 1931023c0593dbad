/* Arcsine, arccosine and arctangent, in radians and in half turns. */
#include "builtins/math/roots.h"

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

/* The angle of a point with no negative coordinate. Turning it back by an eighth or a quarter of a turn
 * leaves a slope of at most tan(pi / 8). */
INLINE real first_quadrant_angle(real y, real x, struct unit unit)
{
    bool is_rising = y > x * (real)(M_SQRT2 - 1), is_steep = y > x * (real)(M_SQRT2 + 1);
    real rise = is_rising ? y - x : y, run = is_rising ? y + x : x;
    real slope = (is_steep ? -x : rise) / (is_steep ? y : run), square = slope * slope;
    real angle = mul_add(POLYNOMIAL(atan, square), square * slope, slope);
    real turned = is_rising ? unit.half_turn / 4 : 0;
    return mul_add(angle, unit.radian, is_steep ? unit.half_turn / 2 : turned);
}

INLINE real arctangent(real x, struct unit unit)
{
    return with_sign(first_quadrant_angle(magnitude(x), 1, unit), x);
}

INLINE real angle_of_point(real y, real x, struct unit unit)
{
    real height = magnitude(y), width = magnitude(x), sum = height + width;
    if (RARELY(!is_safe_sum(sum))) {
        real factor = rescue_factor(sum);
        bool are_infinite = is_infinite(x) && is_infinite(y);
        height = are_infinite ? 1 : height * factor;
        width = are_infinite || (x == 0 && y == 0) ? 1 : width * factor;
    }
    real angle = first_quadrant_angle(height, width, unit);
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
