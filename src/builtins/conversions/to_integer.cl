/* Conversions to the integer types. */
#include "builtins/conversions/conversion.h"

/* integral(x, rounding) is a whole number once a cast has dropped its fraction. */
#define DEFINE_INTEGER_INTEGRAL(T)        \
    INLINE T integral(T x, enum rounding) \
    {                                     \
        return x;                         \
    }
#define DEFINE_FLOAT_INTEGRAL(T)                                                \
    INLINE T integral(T x, enum rounding rounding)                              \
    {                                                                           \
        return rounding == TO_NEAREST_EVEN ? __builtin_elementwise_roundeven(x) \
               : rounding == UPWARD        ? __builtin_elementwise_ceil(x)      \
               : rounding == DOWNWARD      ? __builtin_elementwise_floor(x)     \
                                           : x;                                 \
    }
FOR_INTEGER_TYPES(DEFINE_INTEGER_INTEGRAL)
DEFINE_FLOAT_INTEGRAL(float)
DEFINE_FLOAT_INTEGRAL(double)

INLINE float integral(half x, enum rounding rounding)
{
    return integral((float)x, rounding);
}

#define DEFINE_INTEGER_SATURATION(TO, FROM)                                        \
    INLINE TO saturate_to_##TO(FROM x, enum rounding)                              \
    {                                                                              \
        bool has_room = VALUE_BITS(TO) >= VALUE_BITS(FROM);                        \
        FROM low = !IS_SIGNED(TO) || !IS_SIGNED(FROM) ? 0                          \
                   : has_room                         ? INTEGER_MIN(FROM)          \
                                                      : (FROM)INTEGER_MIN(TO);     \
        FROM high = has_room ? INTEGER_MAX(FROM) : (FROM)INTEGER_MAX(TO);          \
        return __builtin_elementwise_min(__builtin_elementwise_max(x, low), high); \
    }

/* The comparisons are written so that each is one minimum or maximum instruction, and NaN becomes 0.
 * Where FROM cannot hold the largest TO, `high` is the power of two just above it. */
#define DEFINE_FLOAT_SATURATION(TO, FROM)                               \
    INLINE TO saturate_to_##TO(FROM x, enum rounding rounding)          \
    {                                                                   \
        FROM low = (FROM)INTEGER_MIN(TO), high = (FROM)INTEGER_MAX(TO); \
        x = integral(IS_SIGNED(TO) && x != x ? 0 : x, rounding);        \
        x = x > low ? x : low;                                          \
        if (VALUE_BITS(TO) <= PRECISION(FROM))                          \
            return (TO)(x < high ? x : high);                           \
        return x < high ? (TO)x : INTEGER_MAX(TO);                      \
    }

#define DEFINE_CONVERSIONS_TO(TO)                                      \
    FOR_INTEGER_TYPES(DEFINE_INTEGER_SATURATION, TO)                   \
    DEFINE_FLOAT_SATURATION(TO, float)                                 \
    DEFINE_FLOAT_SATURATION(TO, double)                                \
    INLINE TO saturate_to_##TO(half x, enum rounding rounding)         \
    {                                                                  \
        return saturate_to_##TO((float)x, rounding);                   \
    }                                                                  \
    FOR_ALL_TYPES(DEFINE_CONVERSIONS, TO, , (TO)integral, TOWARD_ZERO) \
    FOR_ALL_TYPES(DEFINE_CONVERSIONS, TO, _sat, saturate_to_##TO, TOWARD_ZERO)

DEFINE_CONVERSIONS_TO(char)
DEFINE_CONVERSIONS_TO(uchar)
DEFINE_CONVERSIONS_TO(short)
DEFINE_CONVERSIONS_TO(ushort)
DEFINE_CONVERSIONS_TO(int)
DEFINE_CONVERSIONS_TO(uint)
DEFINE_CONVERSIONS_TO(long)
DEFINE_CONVERSIONS_TO(ulong)
