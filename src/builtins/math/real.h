/* The type `real` and the steps that the functions are made of. Each file of real/ is built twice, with
 * REAL_BITS of 32 and of 64. Nothing is contracted unless it says so. */
#pragma once
#include "builtins/overloads.h"
#include "builtins/target.h"

#define IS_DOUBLE (REAL_BITS == 64)
#if IS_DOUBLE
#define REAL double
#define PICK(for_float, for_double) (for_double)
#else
#define REAL float
#define PICK(for_float, for_double) (for_float)
#endif

typedef REAL real;
typedef UNSIGNED(REAL) real_bits;

#include "builtins/math/coefficients.h"

#define FRACTION_BITS PICK(23, 52)
#define EXPONENT_BIAS PICK(127, 1023)
#define SMALLEST_NORMAL PICK(FLT_MIN, DBL_MIN)
#define SIGN_BIT ((real_bits)1 << (REAL_BITS - 1))
#define EXPONENT_UNIT ((real_bits)1 << FRACTION_BITS)

/* Adding this rounds a small number to an integer, which then stands in the low bits of the sum. */
#define ROUNDER PICK(0x1.8p23f, 0x1.8p52)

/* A vector skips such a branch unless one of its lanes takes it. */
#define RARELY(condition) __builtin_expect(condition, 0)

#define LANEWISE(name) PASTE(__weft_lanewise_##name##_, REAL)

INLINE real_bits bits_of(real x)
{
    return AS(real_bits, x);
}

INLINE real from_bits(real_bits bits)
{
    return AS(real, bits);
}

INLINE real magnitude(real x)
{
    return __builtin_elementwise_abs(x);
}

INLINE real with_sign(real x, real sign)
{
    return __builtin_elementwise_copysign(x, sign);
}

INLINE bool has_sign(real x)
{
    return (bits_of(x) & SIGN_BIT) != 0;
}

/* Negates x if the top bit of `sign` is set. */
INLINE real flip_sign(real x, real_bits sign)
{
    return from_bits(bits_of(x) ^ (sign & SIGN_BIT));
}

INLINE real square_root(real x)
{
    return __builtin_elementwise_sqrt(x);
}

INLINE real nearest_integer(real x)
{
    return __builtin_elementwise_rint(x);
}

INLINE real integer_below(real x)
{
    return __builtin_elementwise_floor(x);
}

INLINE bool is_nan(real x)
{
    return x != x;
}

INLINE bool is_infinite(real x)
{
    return magnitude(x) == INFINITY;
}

/* Whether low <= x < high, for positive bounds. The sum wraps, so that one signed comparison will do. */
INLINE bool lies_in(real x, real low, real high)
{
    real_bits shift = SIGN_BIT - bits_of(high);
    return (SIGNED(REAL))(bits_of(x) + shift) >= (SIGNED(REAL))(bits_of(low) + shift);
}

/* These two are one instruction each. If either operand is a NaN, they return x. */
INLINE real at_most(real x, real limit)
{
    return limit < x ? limit : x;
}

INLINE real at_least(real x, real limit)
{
    return limit > x ? limit : x;
}

INLINE real limit_size(real x, real limit)
{
    return at_least(at_most(x, limit), -limit);
}

/* a b + c, rounded once or twice. */
INLINE real mul_add(real a, real b, real c)
{
#pragma OPENCL FP_CONTRACT ON
    return a * b + c;
}

/* What rounding took from `sum`, which is a + b. */
INLINE real sum_error(real a, real b, real sum)
{
    real b_part = sum - a;
    return (a - (sum - b_part)) + (b - b_part);
}

/* x, rounded to half of its bits. What that leaves is as short. */
INLINE real upper_half(real x)
{
    real_bits last_bit = (real_bits)1 << (FRACTION_BITS / 2 + 1);
    return from_bits((bits_of(x) + last_bit / 2) & -last_bit);
}

/* What rounding took from `product`, which is a b, unless a step overflows or underflows. After Dekker,
 * A Floating-Point Technique for Extending the Available Precision, 1971. */
INLINE real product_error(real a, real b, real product)
{
    real a_high = upper_half(a), a_low = a - a_high, b_high = upper_half(b), b_low = b - b_high;
    return a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
}

static inline real emulate_fused(real a, real b, real c)
{
    if (!IS_DOUBLE)
        return (double)a * b + c;
    real product = a * b, sum = product + c;
    real error = product_error(a, b, product) + sum_error(product, c, sum);
    return magnitude(error) > 0 ? sum + error : sum;
}

/* a b + c, where the low half of the product matters. */
INLINE real fused(real a, real b, real c)
{
    return __weft_target_has_fma() ? __builtin_elementwise_fma(a, b, c) : emulate_fused(a, b, c);
}

#define POLYNOMIAL(name, x) evaluate(name##_terms, sizeof name##_terms / sizeof(real), x)

/* The polynomial of every `stride`-th term. */
INLINE real horner(constant real *terms, int count, int stride, real x)
{
    int last = (count - 1) / stride * stride;
    real sum = terms[last];
#pragma unroll
    for (int i = last - stride; i >= 0; i -= stride)
        sum = mul_add(sum, x, terms[i]);
    return sum;
}

/* One long chain would keep the processor waiting, so its odd and even terms run side by side. */
INLINE real evaluate(constant real *terms, int count, real x)
{
    if (count < 8)
        return horner(terms, count, 1, x);
    real odd = horner(terms + 1, count - 1, 2, x * x), even = horner(terms + 2, count - 2, 2, x * x);
    return mul_add(mul_add(even, x, odd), x, terms[0]);
}

/* 2^n, for an integer n that gives a normal number. */
INLINE real power_of_two(real n)
{
    return from_bits(bits_of(n + (ROUNDER + EXPONENT_BIAS)) << FRACTION_BITS);
}

static inline real emulate_scale(real x, real n)
{
    real_bits both = bits_of(n + (ROUNDER + 2 * EXPONENT_BIAS));
    real_bits first = both >> 1 << FRACTION_BITS;
    return x * from_bits(first) * from_bits((both << FRACTION_BITS) - first);
}

/* x 2^n, for an integer n whose half gives a normal number. The result may overflow or underflow. */
INLINE real scale(real x, real n)
{
    return __weft_target_has_exponent_instructions() ? LANEWISE(scalef)(x, n) : emulate_scale(x, n);
}

/* The signed integer above the fraction. AVX2 has neither the shift nor the conversion for 64 bits. */
INLINE real signed_top_bits(real_bits bits)
{
    if (!IS_DOUBLE)
        return (int)bits >> 23;
    real zero = ROUNDER + (SIGN_BIT >> FRACTION_BITS);
    return from_bits(bits >> FRACTION_BITS ^ bits_of(zero)) - zero;
}

INLINE real normal_exponent(real size)
{
    return signed_top_bits(bits_of(size) - bits_of(1));
}

static inline real emulate_exponent(real x)
{
    real size = magnitude(x), exponent = normal_exponent(size);
    if (RARELY(!lies_in(size, SMALLEST_NORMAL, INFINITY))) {
        real subnormal = normal_exponent(size * EXPONENT_UNIT) - FRACTION_BITS;
        exponent = size == 0 ? -INFINITY : size < INFINITY ? subnormal : size;
    }
    return exponent;
}

/* floor(log2(|x|)), as logb gives it. */
INLINE real exponent_of(real x)
{
    return __weft_target_has_exponent_instructions() ? LANEWISE(getexp)(x) : emulate_exponent(x);
}
