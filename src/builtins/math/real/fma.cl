/* Correctly rounded multiply-adds, also where the processor has none. After Boldo and Melquiond, Emulation
 * of a FMA and Correctly Rounded Sums, 2008. */
#include "builtins/math/real.h"

/* A sum that was rounded to odd can be rounded again to fewer bits without harm. */
static real add_rounding_to_odd(real a, real b)
{
    real sum = a + b, error = sum_error(a, b, sum);
    real_bits towards_zero = bits_of(sum) - (has_sign(sum) != has_sign(error));
    return magnitude(error) > 0 ? from_bits(towards_zero | 1) : sum;
}

/* The product of two numbers of the next narrower type is exact in this one. */
#if !IS_DOUBLE
OVERLOAD half fma(half a, half b, half c)
{
    return add_rounding_to_odd((real)a * b, c);
}
#else
OVERLOAD float fma(float a, float b, float c)
{
    return __weft_target_has_fma() ? __builtin_elementwise_fma(a, b, c) : add_rounding_to_odd((real)a * b, c);
}

static double emulate_fma(double a, double b, double c)
{
    double product = a * b, sum = product + c;
    double tail = add_rounding_to_odd(sum_error(product, c, sum), product_error(a, b, product));
    double result = tail == 0 ? sum : sum + tail;
    bool has_underflow = magnitude(product) < 0x1p-900 && a != 0 && b != 0;
    if (RARELY(has_underflow || !(magnitude(result) < INFINITY)))
        result = __builtin_elementwise_fma(a, b, c); /* the C library's, lane by lane */
    return result;
}

OVERLOAD double fma(double a, double b, double c)
{
    return __weft_target_has_fma() ? __builtin_elementwise_fma(a, b, c) : emulate_fma(a, b, c);
}
#endif
