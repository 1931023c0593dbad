/* Sine, cosine and tangent of half turns. */
#include "builtins/math/real.h"

/* The top bit tells whether the nearest integer is odd, unless `size` is too large to have a fraction. */
INLINE real_bits parity_of_nearest(real size)
{
    return bits_of(size + EXPONENT_UNIT) << (REAL_BITS - 1);
}

/* Adding 0 makes each zero positive. */
INLINE real sinpi_near_zero(real x, real square)
{
    real sine = mul_add(POLYNOMIAL(sinpi, square), x, 0);
    bool may_pass_one = IS_DOUBLE || !__weft_target_has_fma(); /* fused floats happen not to */
    return may_pass_one ? limit_size(sine, 1) : sine;
}

OVERLOAD real sinpi(real x)
{
    real size = magnitude(x), rest = size - nearest_integer(size);
    return flip_sign(sinpi_near_zero(flip_sign(rest, parity_of_nearest(size)), rest * rest), bits_of(x));
}

OVERLOAD real cospi(real x)
{
    real rest = 0.5f - magnitude(mul_add(nearest_integer(0.5f * x), -2, x));
    return sinpi_near_zero(rest, rest * rest);
}

/* Ties go to the even integer, which gives each pole its sign. */
OVERLOAD real tanpi(real x)
{
    real size = magnitude(x), rest = size - nearest_integer(size);
    real poles = __weft_target_has_fma() ? fused(-4 * rest, rest, 1) : (1 - 2 * rest) * (1 + 2 * rest);
    real tangent = POLYNOMIAL(tanpi, rest * rest) * rest / flip_sign(poles, bits_of(x));
    if (RARELY(rest == 0)) /* an odd integer gives the other zero */
        tangent = nearest_integer(0.5f * size) == 0.5f * size ? tangent : -tangent;
    return tangent;
}
