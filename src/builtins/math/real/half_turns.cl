/* Sine, cosine and tangent of half turns. */
#include "builtins/math/real.h"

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
