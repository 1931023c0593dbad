/* Stamps out convert_T[N][_sat][_rounding] from one scalar function that takes the rounding mode. */
#pragma once
#include "builtins/ranges.h"

enum rounding { TO_NEAREST_EVEN, TOWARD_ZERO, UPWARD, DOWNWARD };

#define DEFINE_VECTOR_CONVERSION(TO, FROM, suffix, N, LOW_N, low, HIGH_N, high)                   \
    OVERLOAD TO##N convert_##TO##N##suffix(FROM##N x)                                             \
    {                                                                                             \
        return (TO##N)(convert_##TO##LOW_N##suffix(x.low), convert_##TO##HIGH_N##suffix(x.high)); \
    }

#define DEFINE_CONVERSION(TO, FROM, suffix, scalar, rounding) \
    OVERLOAD TO convert_##TO##suffix(FROM x)                  \
    {                                                         \
        return scalar(x, rounding);                           \
    }                                                         \
    FOR_SPLITS(DEFINE_VECTOR_CONVERSION, TO, FROM, suffix)

/* `saturation` is _sat or empty. */
#define DEFINE_CONVERSIONS(TO, saturation, scalar, default_rounding, FROM) \
    DEFINE_CONVERSION(TO, FROM, saturation, scalar, default_rounding)      \
    DEFINE_CONVERSION(TO, FROM, saturation##_rte, scalar, TO_NEAREST_EVEN) \
    DEFINE_CONVERSION(TO, FROM, saturation##_rtz, scalar, TOWARD_ZERO)     \
    DEFINE_CONVERSION(TO, FROM, saturation##_rtp, scalar, UPWARD)          \
    DEFINE_CONVERSION(TO, FROM, saturation##_rtn, scalar, DOWNWARD)
