/* What the builtins ask of the target. */
#pragma once
#include "builtins/overloads.h"
#include "builtins/primitives.h"

/* lower/specialize_math.c answers these from the target's row, before anything is inlined. */
PRIMITIVE_CONST bool __weft_target_has_fma(void);
/* rsqrt of a float, to 11 bits. Subnormals may count as 0. */
PRIMITIVE_CONST bool __weft_target_has_estimates(void);
/* rcp and rsqrt of any float or double, to 14 bits. It implies both of the above. */
PRIMITIVE_CONST bool __weft_target_has_fine_estimates(void);
/* scalef, getexp and getmant. */
PRIMITIVE_CONST bool __weft_target_has_exponent_instructions(void);
/* lookup, range and significand. It implies all of the above, and registers of 64 bytes. */
PRIMITIVE_CONST bool __weft_target_has_math_tables(void);
/* The from_TYPE primitives of conversions/to_float.cl, which round in a given direction. */
PRIMITIVE_CONST bool __weft_target_has_directed_conversions(void);
/* This kernel's arithmetic gives 0 for a subnormal float or double. Operands are not flushed. */
PRIMITIVE_CONST bool __weft_target_has_flushing(void);
/* One instruction clamps lanes of 64 bits to 32. */
PRIMITIVE_CONST bool __weft_target_has_saturating_narrowing(void);

/* codegen/lower_lanewise.c makes these the instructions that the target's row names. */
#define DECLARE_INSTRUCTIONS(T)                                                 \
    PRIMITIVE_CONST T __weft_lanewise_rcp_##T(T x);                             \
    PRIMITIVE_CONST T __weft_lanewise_rsqrt_##T(T x);                           \
    /* x 2^floor(n), and floor(log2(|x|)). */                                   \
    PRIMITIVE_CONST T __weft_lanewise_scalef_##T(T x, T n);                     \
    PRIMITIVE_CONST T __weft_lanewise_getexp_##T(T x);                          \
    /* x scaled into [0.75, 1.5) and into [1, 2), or a NaN if it is below 0. */ \
    PRIMITIVE_CONST T __weft_lanewise_getmant_##T(T x);                         \
    PRIMITIVE_CONST T __weft_lanewise_significand_##T(T x);                     \
    /* x, or plus or minus the limit if x is larger than that or a NaN. */      \
    PRIMITIVE_CONST T __weft_lanewise_range_##T(T x, T limit);                  \
    /* The table has 128 bytes, and the index wraps around. */                  \
    PRIMITIVE_CONST T __weft_lanewise_lookup_##T(constant T *table, UNSIGNED(T) index);

DECLARE_INSTRUCTIONS(float)
DECLARE_INSTRUCTIONS(double)

/* It makes these calls to SLEEF. A name ends in the error bound, in tenths of an ulp. */
PRIMITIVE_CONST double __weft_lanewise_sleef_tgamma_u10_double(double x);
PRIMITIVE_CONST double __weft_lanewise_sleef_lgamma_u10_double(double x);
PRIMITIVE_CONST float __weft_lanewise_sleef_lgamma_u10_float(float x);
