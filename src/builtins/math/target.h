/* What the maths asks of the target. */
#pragma once
#include "builtins/overloads.h"
#include "builtins/primitives.h"

/* passes/specialize_math.c makes these constants before anything is inlined. */
PRIMITIVE_CONST bool __weft_target_has_fma(void);
PRIMITIVE_CONST bool __weft_target_has_estimates(void);
PRIMITIVE_CONST bool __weft_target_has_avx512(void);

/* passes/lower_lanewise.c makes these instructions or calls to SLEEF. */
#define DECLARE_LANEWISE(T)                                                                         \
    /* AVX-512 only. getmant gives a number in [0.75, 1.5), or a NaN if x is below 0. */            \
    PRIMITIVE_CONST T __weft_lanewise_scalef_##T(T x, T n);                                         \
    PRIMITIVE_CONST T __weft_lanewise_getexp_##T(T x);                                              \
    PRIMITIVE_CONST T __weft_lanewise_getmant_##T(T x);                                             \
    /* Estimates: 14 bits with AVX-512; otherwise 11, for float only, and subnormals count as 0. */ \
    PRIMITIVE_CONST T __weft_lanewise_rsqrt_##T(T x);                                               \
    PRIMITIVE_CONST T __weft_lanewise_rcp_##T(T x);                                                 \
    /* SLEEF, on every target. */                                                                   \
    PRIMITIVE_CONST T __weft_lanewise_sin_##T(T x);                                                 \
    PRIMITIVE_CONST T __weft_lanewise_cos_##T(T x);                                                 \
    PRIMITIVE_CONST T __weft_lanewise_tan_##T(T x);                                                 \
    PRIMITIVE_CONST T __weft_lanewise_lgamma_##T(T x);                                              \
    PRIMITIVE_CONST T __weft_lanewise_tgamma_##T(T x);

DECLARE_LANEWISE(float)
DECLARE_LANEWISE(double)
