/* Powers with any exponent. */
#include "builtins/math/exponential.h"
#include "builtins/math/logarithm.h"
#include "builtins/math/small_power.h"

/* The first coefficient of log2((1 + x) / (1 - x)), in two parts. */
#define LINEAR_HIGH PICK(0x1.715476p1f, 0x1.71547652b82fep1)
#define LINEAR_LOW PICK(0x1.4ae0cp-25f, 0x1.777d0ffda0d24p-55)

/* A number that is kept as a sum. `low` is a small share of it. */
struct sum {
    real high, low;
};

/* a b + c, keeping what rounding takes. c must be 0, or at least twice the product. */
INLINE struct sum product_plus(real a, real b, real c)
{
    real high = mul_add(a, b, c);
    return (struct sum){high, fused(a, b, c - high)};
}

/* The logarithm of the mantissa is ratio times a slope, of which a float's low part holds all but the first
 * term. A double needs more of it in the high part. */
INLINE struct sum log2_from_series(real x)
{
    struct reduced parts = reduce_by_bits(x, M_SQRT1_2); /* which keeps that logarithm within 1/2 */
    real ratio = parts.rest / (2 + parts.rest), square = ratio * ratio;
    real higher_terms = POLYNOMIAL(precise_log2, square);
    struct sum slope = {LINEAR_HIGH, mul_add(higher_terms, square, LINEAR_LOW)};
    if (IS_DOUBLE) {
        slope = product_plus(higher_terms, square, LINEAR_HIGH);
        slope.low += mul_add(higher_terms, fused(ratio, ratio, -square), LINEAR_LOW);
    }
    struct sum sum = product_plus(slope.high, ratio, parts.exponent);
    /* What the division left over counts by about LINEAR_HIGH / (2 + 2 ratio). */
    real left_over = fused(-ratio, parts.rest, mul_add(ratio, -2, parts.rest));
    real weight = mul_add(ratio, -LINEAR_HIGH / 2, LINEAR_HIGH / 2);
    sum.low = mul_add(slope.low, ratio, mul_add(left_over, mul_add(weight, square, weight), sum.low));
    return sum;
}

/* After Tang, Table-Driven Implementation of the Logarithm Function, 1990. The inverse is so short that
 * `rest` is exact. The table's 2c makes its two ends equal, so that they can share an entry. */
INLINE struct sum log2_from_table(real x)
{
    real significand = LANEWISE(significand)(x), rounder = ROUNDER / (2 * TABLE_ENTRIES);
    real rounded = LANEWISE(rcp)(significand) + rounder, inverse = rounded - rounder;
    real rest = mul_add(significand, inverse, -1);
    real start =
        mul_add(inverse, -2, exponent_of(x)) + LANEWISE(lookup)(table_of_logs_high, bits_of(rounded));

    real slope = M_LOG2E, slope_low = POLYNOMIAL(short_log2, rest);
    if (IS_DOUBLE) {
        slope = mul_add(rest, -M_LOG2E / 2, M_LOG2E);
        slope_low += mul_add(rest, -M_LOG2E / 2, (real)M_LOG2E - slope);
    }
    real high = mul_add(slope, rest, start);
    real low = mul_add(slope, rest, start - high) + LANEWISE(lookup)(table_of_logs_low, bits_of(rounded));
    return (struct sum){high, mul_add(slope_low, rest, low)};
}

/* log2(x), with enough extra bits to be multiplied by the largest exponent. */
INLINE struct sum precise_log2(real x)
{
    return HAS_TABLES ? log2_from_table(x) : log2_from_series(x);
}

/* 2^(y logarithm). It is a NaN where that product is 0 times infinity. */
INLINE real raise(struct sum logarithm, real y)
{
    bool is_low_tiny = IS_DOUBLE && !HAS_TABLES; /* then the exponent need not wait for it */
    real low = is_low_tiny ? logarithm.low : at_most(1, logarithm.low); /* which is a NaN beside an infinity */
    real rounded = mul_add(is_low_tiny ? logarithm.high : logarithm.high + low, y, EXP_ROUNDER);
    real rest = tame_rest(mul_add(low, y, fused(logarithm.high, y, -(rounded - EXP_ROUNDER))));
    return EXP_OF_PARTS(exp2, rounded, rest);
}

/* |x|^(y (1 + y_error)), with the sign of x if `is_odd`. */
INLINE real raise_signed(real x, real y, real y_error, bool is_odd)
{
    struct sum logarithm = precise_log2(magnitude(x));
    logarithm.low = mul_add(logarithm.high, y_error, logarithm.low);
    return flip_sign(raise(logarithm, y), is_odd ? bits_of(x) : 0);
}

/* Completes `result`, which is |x|^y, for a base that is negative or 1. */
INLINE real correct_power(real result, real x, real y)
{
    bool is_integer = nearest_integer(y) == y, is_even = nearest_integer(0.5f * y) == 0.5f * y;
    bool has_real_root = !(x < 0) || x == -INFINITY;
    result = (is_integer ? magnitude(x) : x) == 1 ? 1 : result;
    real with_parity = flip_sign(result, is_even ? 0 : bits_of(x));
    return is_integer ? with_parity : has_real_root ? result : NAN;
}

OVERLOAD real pow(real x, real y)
{
    if (is_small_exponent(y))
        return small_power(x, (int)y);
    real result = raise(precise_log2(magnitude(x)), y);
    if (RARELY(has_sign(x) || x == 1))
        result = correct_power(result, x, y);
    return result;
}

OVERLOAD real powr(real x, real y)
{
    return raise(precise_log2(x), y);
}

OVERLOAD real pown(real x, int n)
{
    if (n >= LOWEST_SMALL_EXPONENT && n <= HIGHEST_SMALL_EXPONENT)
        return small_power(x, n);
    real y = n, y_error = 0;
    if (!IS_DOUBLE && RARELY(magnitude(y) >= 0x1p24f))
        y_error = (real)((double)n - y) / y;
    return raise_signed(x, y, y_error, n & 1);
}

OVERLOAD real rootn(real x, int n)
{
    real y = 1 / (real)n;
    bool is_odd = n & 1;
    real result = raise_signed(x, y, fused(-y, n, 1), is_odd);
    return n == 0 || (x < 0 && !is_odd) ? NAN : result;
}
