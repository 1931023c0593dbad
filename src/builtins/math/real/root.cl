/* Square and cube roots. */
#include "builtins/math/roots.h"

OVERLOAD real sqrt(real x)
{
    return square_root(x);
}

OVERLOAD real rsqrt(real x)
{
    return inverse_root(x);
}

OVERLOAD real hypot(real x, real y)
{
    real squares = mul_add(x, x, y * y), result = nearly_rounded_root(squares);
    if (RARELY(!is_safe_sum(squares))) {
        real small_x = x * rescue_factor(squares), small_y = y * rescue_factor(squares);
        result = square_root(mul_add(small_x, small_x, small_y * small_y)) * inverse_rescue_factor(squares);
        result = is_infinite(x) || is_infinite(y) ? INFINITY : result;
    }
    return result;
}

/* x^(-1/3) within 3.5%, for a normal x. A number's bits are close to a linear function of its logarithm. */
INLINE real guess_inverse_cube_root(real x)
{
    int upper_word = bits_of(x) >> (REAL_BITS - 32);
    int guess = (float)PICK(0x54a21d00, 0x553ee900) - upper_word * (1.0f / 3);
    return from_bits((real_bits)guess << (REAL_BITS - 32));
}

OVERLOAD real cbrt(real x)
{
    bool is_subnormal = magnitude(x) < SMALLEST_NORMAL;
    real size = magnitude(is_subnormal ? x * 0x1p60f : x);
    real inverse = guess_inverse_cube_root(size);
    real miss = mul_add(size * inverse, -inverse * inverse, 1);
    inverse = mul_add(POLYNOMIAL(cbrt, miss), miss * inverse, inverse);

    /* The cube root is root (1 - miss)^(-2/3). */
    real root = size * inverse * inverse;
    miss = fused(-root, inverse, 1);
    real series = PICK(2.0f / 3, mul_add(mul_add(miss, 40.0 / 81, 5.0 / 9), miss, 2.0 / 3));
    root = mul_add(series * miss, root, root);
    return size > 0 && size < INFINITY ? with_sign(is_subnormal ? root * 0x1p-20f : root, x) : x;
}
