/* Square roots that the geometric functions share with rsqrt and hypot. */
#pragma once
#include "builtins/math/real.h"

/* One step from the estimate. With miss = (1 - x estimate^2) / 2, the root is
 * estimate (1 + miss + 3/2 miss^2 + 5/2 miss^3 + ...). */
INLINE real refine_inverse_root(real estimate, real root)
{
    real half_root = from_bits(bits_of(root) - EXPONENT_UNIT); /* spares the multipliers */
    real miss = mul_add(-half_root, estimate, 0.5f);
    if (IS_DOUBLE)
        miss = mul_add(mul_add(miss, 2.5f, 1.5f), miss * miss, miss);
    else if (!__weft_target_has_fine_estimates())
        miss = mul_add(1.5f * miss, miss, miss);
    return mul_add(estimate, miss, estimate);
}

INLINE real inverse_root(real x)
{
    if (!(IS_DOUBLE ? __weft_target_has_fine_estimates()
                    : __weft_target_has_estimates() && __weft_target_has_fma()))
        return 1 / square_root(x);
    real estimate = LANEWISE(rsqrt)(x), root = x * estimate;
    real result = refine_inverse_root(estimate, root);
    if (__weft_target_has_fine_estimates())
        return is_nan(root) ? estimate : result;
    if (RARELY(!(root < INFINITY)))
        result = 1 / square_root(x);
    return result;
}

/* For a normal x. A double's is quicker from the estimate, and still exact where it can be. */
INLINE real nearly_rounded_root(real x)
{
    if (!IS_DOUBLE || !__weft_target_has_fine_estimates())
        return square_root(x);
    real estimate = LANEWISE(rsqrt)(x), half_inverse = 0.5f * estimate, root = x * estimate;
    real miss = mul_add(-root, half_inverse, 0.5f);
    root = mul_add(mul_add(miss, 1.5f, 1), miss * root, root);
    return mul_add(mul_add(-root, root, x), half_inverse, root);
}

/* Whether a sum of squares has neither overflowed nor lost bits to underflow. */
INLINE bool is_safe_sum(real squares)
{
    return lies_in(squares, PICK(0x1p-100f, 0x1p-900), INFINITY);
}

/* The power of 2 by which to multiply the terms of a sum that was not safe. Shrinking them any further
 * would lose elements that still count in a normalized vector. */
INLINE real rescue_factor(real squares)
{
    return squares < 1 ? PICK(0x1p100f, 0x1p600) : PICK(0x1p-65f, 0x1p-513);
}

INLINE real inverse_rescue_factor(real squares)
{
    return squares < 1 ? PICK(0x1p-100f, 0x1p-600) : PICK(0x1p65f, 0x1p513);
}
