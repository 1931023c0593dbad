/* Powers with a small whole exponent, by repeated squaring. */
#pragma once
#include "builtins/math/real.h"

/* Between these exponents, the errors of repeated multiplication stay below 16 ulp. */
#define LOWEST_SMALL_EXPONENT (-8)
#define HIGHEST_SMALL_EXPONENT 16

INLINE bool is_small_exponent(real y)
{
    return y == at_least(at_most(nearest_integer(y), HIGHEST_SMALL_EXPONENT), LOWEST_SMALL_EXPONENT);
}

/* When n is known to the compiler, only the multiplications that it needs remain. */
INLINE real small_power(real x, int n)
{
    real square = n < 0 ? 1 / x : x, result = 1;
    int count = __builtin_elementwise_abs(n);
#pragma unroll
    for (int bit = 1; bit <= HIGHEST_SMALL_EXPONENT; bit *= 2) {
        result = (count & bit) != 0 ? result * square : result;
        square *= square;
    }
    return result;
}
