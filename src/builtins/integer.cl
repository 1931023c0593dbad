/* The integer functions. */
#include "builtins/ranges.h"
#include "builtins/target.h"

/* ---- Those that read the same at every width ---- */

#define DEFINE_ELEMENTWISE(T, U)                                       \
    DEFINE_BINARY(T, min, T, __builtin_elementwise_min(x, y))          \
    DEFINE_BINARY(T, max, T, __builtin_elementwise_max(x, y))          \
    DEFINE_BINARY(T, add_sat, T, __builtin_elementwise_add_sat(x, y))  \
    DEFINE_BINARY(T, sub_sat, T, __builtin_elementwise_sub_sat(x, y))  \
    DEFINE_BINARY(T, rotate, T, __builtin_elementwise_fshl(x, x, y))   \
    DEFINE_BINARY(T, hadd, T, (x & y) + ((x ^ y) >> 1))                \
    DEFINE_BINARY(T, rhadd, T, (x | y) - ((x ^ y) >> 1))               \
    DEFINE_BINARY(U, abs_diff, T, AS(U, max(x, y)) - AS(U, min(x, y))) \
    OVERLOAD T clamp(T x, T low, T high)                               \
    {                                                                  \
        return min(max(x, low), high);                                 \
    }                                                                  \
    OVERLOAD T popcount(T x)                                           \
    {                                                                  \
        return __builtin_elementwise_popcount(x);                      \
    }                                                                  \
    OVERLOAD T mad_hi(T x, T y, T z)                                   \
    {                                                                  \
        return AS(T, (U)(AS(U, mul_hi(x, y)) + AS(U, z)));             \
    }
#define DEFINE_AT_WIDTH(T, N) DEFINE_ELEMENTWISE(VECTOR(T, N), VECTOR(UNSIGNED(T), N))
FOR_INTEGER_TYPES(FOR_WIDTHS, DEFINE_AT_WIDTH)

#define DEFINE_WITH_SCALAR_BOUNDS(T, N)                         \
    OVERLOAD VECTOR(T, N) min(VECTOR(T, N) x, T y)              \
    {                                                           \
        return min(x, (VECTOR(T, N))y);                         \
    }                                                           \
    OVERLOAD VECTOR(T, N) max(VECTOR(T, N) x, T y)              \
    {                                                           \
        return max(x, (VECTOR(T, N))y);                         \
    }                                                           \
    OVERLOAD VECTOR(T, N) clamp(VECTOR(T, N) x, T low, T high)  \
    {                                                           \
        return clamp(x, (VECTOR(T, N))low, (VECTOR(T, N))high); \
    }
FOR_INTEGER_TYPES(FOR_VECTOR_WIDTHS, DEFINE_WITH_SCALAR_BOUNDS)

#define DEFINE_ABS(T, N)                                          \
    OVERLOAD VECTOR(u##T, N) abs(VECTOR(T, N) x)                  \
    {                                                             \
        return AS(VECTOR(u##T, N), __builtin_elementwise_abs(x)); \
    }                                                             \
    OVERLOAD VECTOR(u##T, N) abs(VECTOR(u##T, N) x)               \
    {                                                             \
        return x;                                                 \
    }
FOR_SIGNED_TYPES(FOR_WIDTHS, DEFINE_ABS)

/* A full multiplication is as fast as any, and wraps as programs expect. */
#define DEFINE_24_BIT(T, N)                                                                             \
    DEFINE_BINARY(VECTOR(T, N), mul24, VECTOR(T, N), AS(VECTOR(T, N), AS(uint##N, x) * AS(uint##N, y))) \
    OVERLOAD VECTOR(T, N) mad24(VECTOR(T, N) x, VECTOR(T, N) y, VECTOR(T, N) z)                         \
    {                                                                                                   \
        return AS(VECTOR(T, N), AS(uint##N, mul24(x, y)) + AS(uint##N, z));                             \
    }
FOR_WIDTHS(DEFINE_24_BIT, int)
FOR_WIDTHS(DEFINE_24_BIT, uint)

/* ---- Those that need a type twice as wide ---- */

#define DEFINE_WIDENING(T, WIDE)                                                                 \
    DEFINE_BINARY(T, mul_hi, T, ((WIDE)x * (WIDE)y) >> BITS(T))                                  \
    INLINE T widened_mad_sat(T x, T y, T z)                                                      \
    {                                                                                            \
        return clamp((WIDE)((WIDE)x * (WIDE)y + z), (WIDE)INTEGER_MIN(T), (WIDE)INTEGER_MAX(T)); \
    }                                                                                            \
    OVERLOAD WIDE upsample(T high, UNSIGNED(T) low)                                              \
    {                                                                                            \
        return (UNSIGNED(WIDE))high << BITS(T) | low;                                            \
    }                                                                                            \
    VECTORIZE_BINARY(WIDE, upsample, T, UNSIGNED(T))
DEFINE_WIDENING(char, short)
DEFINE_WIDENING(uchar, ushort)
DEFINE_WIDENING(short, int)
DEFINE_WIDENING(ushort, uint)
DEFINE_WIDENING(int, long)
DEFINE_WIDENING(uint, ulong)

#define DEFINE_MAD_SAT(T)                \
    OVERLOAD T mad_sat(T x, T y, T z)    \
    {                                    \
        return widened_mad_sat(x, y, z); \
    }
DEFINE_MAD_SAT(char)
DEFINE_MAD_SAT(uchar)
DEFINE_MAD_SAT(short)
DEFINE_MAD_SAT(ushort)
DEFINE_MAD_SAT(uint)

/* Wrapping takes away a multiple of 2^32, so even a float tells whether it took any, and of which sign. */
OVERLOAD int mad_sat(int x, int y, int z)
{
    if (__weft_target_has_saturating_narrowing())
        return widened_mad_sat(x, y, z);
    int wrapped = (uint)x * (uint)y + (uint)z;
    float lost = (float)x * (float)y + ((float)z - (float)wrapped);
    return lost > 0x1p31f ? INT_MAX : lost < -0x1p31f ? INT_MIN : wrapped;
}

/* From 32-bit products, which vector units have. */
OVERLOAD ulong mul_hi(ulong x, ulong y)
{
    ulong x_low = (uint)x, x_high = x >> 32, y_low = (uint)y, y_high = y >> 32;
    ulong first_cross = x_high * y_low + (x_low * y_low >> 32);
    ulong second_cross = x_low * y_high + (uint)first_cross;
    return x_high * y_high + (first_cross >> 32) + (second_cross >> 32);
}

/* Read as unsigned, a negative factor is 2^64 too large. */
OVERLOAD long mul_hi(long x, long y)
{
    return mul_hi((ulong)x, (ulong)y) - (x < 0 ? y : 0) - (y < 0 ? x : 0);
}

OVERLOAD ulong mad_sat(ulong x, ulong y, ulong z)
{
    ulong low = add_sat(x * y, z);
    return mul_hi(x, y) == 0 ? low : ULONG_MAX;
}

OVERLOAD long mad_sat(long x, long y, long z)
{
    ulong low = (ulong)x * (ulong)y + (ulong)z;
    long carry = low < (ulong)z;
    long high = mul_hi(x, y) + (z >> 63) + carry;
    long limit = (high >> 63) ^ LONG_MAX;
    return high == (long)low >> 63 ? (long)low : limit;
}

/* ---- Counts of zeros, and the vector forms of the scalar functions ---- */

#define DEFINE_FROM_SCALARS(T)                          \
    OVERLOAD T clz(T x)                                 \
    {                                                   \
        return __builtin_clzg((UNSIGNED(T))x, BITS(T)); \
    }                                                   \
    OVERLOAD T ctz(T x)                                 \
    {                                                   \
        return __builtin_ctzg((UNSIGNED(T))x, BITS(T)); \
    }                                                   \
    VECTORIZE_UNARY(T, clz, T)                          \
    VECTORIZE_UNARY(T, ctz, T)                          \
    VECTORIZE_BINARY(T, mul_hi, T, T)                   \
    VECTORIZE_TERNARY(T, mad_sat, T, T, T)
FOR_INTEGER_TYPES(DEFINE_FROM_SCALARS)
