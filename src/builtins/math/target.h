/* What the maths asks of the target. */
#pragma once
#include "builtins/overloads.h"
#include "builtins/primitives.h"

/* lower/specialize_math.c makes these constants before anything is inlined. */
PRIMITIVE_CONST bool __weft_target_has_fma(void);
PRIMITIVE_CONST bool __weft_target_has_estimates(void);
PRIMITIVE_CONST bool __weft_target_has_avx512(void);

/* codegen/lower_lanewise.c makes these instructions. */
#define DECLARE_INSTRUCTIONS(T)                                                               \
    /* AVX-512 only. */                                                                       \
    PRIMITIVE_CONST T __weft_lanewise_scalef_##T(T x, T n);                                   \
    PRIMITIVE_CONST T __weft_lanewise_getexp_##T(T x);                                        \
    PRIMITIVE_CONST T __weft_lanewise_rcp_##T(T x);                                           \
    /* AVX-512 only. x scaled into [0.75, 1.5) and into [1, 2), or a NaN if it is below 0. */ \
    PRIMITIVE_CONST T __weft_lanewise_getmant_##T(T x);                                       \
    PRIMITIVE_CONST T __weft_lanewise_significand_##T(T x);                                   \
    /* AVX-512 only. x, or plus or minus the limit if x is larger than that or a NaN. */      \
    PRIMITIVE_CONST T __weft_lanewise_range_##T(T x, T limit);                                \
    /* AVX-512 only. All lanes name one table of 128 bytes, and the index wraps around. */    \
    PRIMITIVE_CONST T __weft_lanewise_lookup_##T(constant T *table, UNSIGNED(T) index);       \
    /* 14 bits with AVX-512; otherwise 11, for float only, and subnormals count as 0. */      \
    PRIMITIVE_CONST T __weft_lanewise_rsqrt_##T(T x);

DECLARE_INSTRUCTIONS(float)
DECLARE_INSTRUCTIONS(double)

/* It makes these calls to SLEEF, on every target. A name ends in the error bound, in tenths of an ulp. */
PRIMITIVE_CONST double __weft_lanewise_sleef_tgamma_u10_double(double x);
PRIMITIVE_CONST double __weft_lanewise_sleef_lgamma_u10_double(double x);
PRIMITIVE_CONST float __weft_lanewise_sleef_lgamma_u10_float(float x);
