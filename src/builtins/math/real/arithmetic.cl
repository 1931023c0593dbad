/* mad, comparisons and the common functions. */
#include "builtins/math/real.h"

OVERLOAD real mad(real a, real b, real c)
{
    return mul_add(a, b, c);
}

/* LLVM's own maximum leaves open which zero it returns, so variants of a kernel could differ. */
INLINE real larger_number(real x, real y)
{
    return at_least(is_nan(y) ? x : y, x);
}

INLINE real smaller_number(real x, real y)
{
    return at_most(is_nan(y) ? x : y, x);
}

OVERLOAD real fmax(real x, real y)
{
    return larger_number(x, y);
}

OVERLOAD real fmin(real x, real y)
{
    return smaller_number(x, y);
}

OVERLOAD real maxmag(real x, real y)
{
    real x_size = magnitude(x), y_size = magnitude(y), on_a_tie = larger_number(x, y);
    return x_size > y_size ? x : y_size > x_size ? y : on_a_tie;
}

OVERLOAD real minmag(real x, real y)
{
    real x_size = magnitude(x), y_size = magnitude(y), on_a_tie = smaller_number(x, y);
    return x_size < y_size ? x : y_size < x_size ? y : on_a_tie;
}

OVERLOAD real fdim(real x, real y)
{
    return x <= y ? 0 : x - y;
}

OVERLOAD real max(real x, real y)
{
    return at_least(x, y);
}

OVERLOAD real min(real x, real y)
{
    return at_most(x, y);
}

OVERLOAD real clamp(real x, real low, real high)
{
    return smaller_number(larger_number(x, low), high);
}

OVERLOAD real mix(real x, real y, real share)
{
    return mul_add(y - x, share, x);
}

OVERLOAD real step(real edge, real x)
{
    return x < edge ? 0.0f : 1.0f;
}

OVERLOAD real smoothstep(real low, real high, real x)
{
    real share = smaller_number(larger_number((x - low) / (high - low), 0), 1);
    return share * share * mul_add(share, -2, 3);
}

OVERLOAD real sign(real x)
{
    return magnitude(x) > 0 ? with_sign(1, x) : is_nan(x) ? 0 : x;
}

OVERLOAD real degrees(real angle)
{
    return angle * (real)(180 / M_PI);
}

OVERLOAD real radians(real angle)
{
    return angle * (real)(M_PI / 180);
}
