/* Hyperbolic functions and their inverses. */
#include "builtins/math/exponential.h"
#include "builtins/math/logarithm.h"

/* From here on, x + 1 is x. */
#define LARGE 0x1p60f

/* Just past where cosh overflows. A quarter of its power of 2 is still finite. */
#define OVERFLOWING PICK(89.5f, 710.5)

/* (exp(size) + sign exp(-size)) / 2. The power of 2 comes in last, so nothing overflows early. */
INLINE real mean_of_exponentials(real size, real sign)
{
    struct reduced parts = reduce_for_exp(at_most(size, OVERFLOWING));
    real square = parts.rest * parts.rest;
    real odd = mul_add(POLYNOMIAL(sinh, square), square * parts.rest, parts.rest);
    real even_less_one = POLYNOMIAL(cosh, square) * square;
    real reflected = sign * power_of_two(mul_add(at_most(parts.exponent, 32), -2, 1));
    real even_weight = 2 + reflected, odd_weight = 2 - reflected;
    real sum = mul_add(odd, odd_weight, mul_add(even_less_one, even_weight, even_weight));
    return __weft_target_has_exponent_instructions() ? scale(sum, parts.exponent - 2)
                                                     : sum * power_of_two(parts.exponent - 2);
}

OVERLOAD real sinh(real x)
{
    return with_sign(mean_of_exponentials(magnitude(x), -1), x);
}

OVERLOAD real cosh(real x)
{
    return mean_of_exponentials(magnitude(x), 1);
}

OVERLOAD real tanh(real x)
{
    real size = at_most(magnitude(x), PICK(10, 20));
    struct reduced parts = reduce_for_exp(size + size);
    real power = power_of_two(parts.exponent);
    real growth = mul_add(expm1_near_zero(parts.rest), power, power - 1);
    return with_sign(growth / (growth + 2), x);
}

/* log1p(excess), or log(2 size) if `size` is so large that `excess` may have overflowed. */
INLINE real log_for_inverse(real size, real excess)
{
    bool is_large = size > LARGE;
    struct reduced parts = reduce_for_log1p(is_large ? size : excess);
    parts.exponent = is_large ? parts.exponent + 1 : parts.exponent;
    return log_of_parts(parts);
}

OVERLOAD real asinh(real x)
{
    real size = magnitude(x);
    real excess = mul_add(size, size / (1 + square_root(mul_add(x, x, 1))), size);
    return with_sign(log_for_inverse(size, excess), x);
}

OVERLOAD real acosh(real x)
{
    real above = x < 1 ? NAN : x - 1;
    return log_for_inverse(x, above + square_root(mul_add(above, above, above + above)));
}

OVERLOAD real atanh(real x)
{
    real size = magnitude(x);
    return with_sign(0.5f * log_of_parts(reduce_for_log1p((size + size) / (1 - size))), x);
}
