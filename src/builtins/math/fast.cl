/* The float functions that trade accuracy for speed: native_, half_ and fast_. The native_ ones also
 * meet the bounds of -cl-fast-relaxed-math, and lower/specialize_math.c calls them under that option. */
#define REAL_BITS 32
#include "builtins/math/logarithm.h"
#include "builtins/math/small_power.h"

/* An angle as a share of a turn, from -1/2 to 1/2. */
INLINE float turns_of(float angle)
{
    float turns = angle * (float)(M_1_PI / 2);
    return turns - nearest_integer(turns);
}

OVERLOAD float native_sin(float x)
{
    float turns = turns_of(x);
    return POLYNOMIAL(turn_sin, turns * turns) * turns;
}

OVERLOAD float native_cos(float x)
{
    float turns = turns_of(x), square = turns * turns;
    return mul_add(POLYNOMIAL(turn_cos, square), square, 1);
}

OVERLOAD float native_log2(float x)
{
    struct reduced parts = reduce_for_log(x);
    return mul_add(POLYNOMIAL(rough_log2, parts.rest), parts.rest, parts.exponent);
}

OVERLOAD float native_log(float x)
{
    struct reduced parts = reduce_for_log(x);
    return mul_add(POLYNOMIAL(rough_log, parts.rest), parts.rest * parts.rest,
                   mul_add(parts.exponent, M_LN2_F, parts.rest));
}

/* The 11-bit estimates take subnormals for 0, as half_ functions may. */
OVERLOAD float half_recip(float x)
{
    return __weft_target_has_fine_estimates() ? LANEWISE(rcp)(x) : 1 / x;
}

OVERLOAD float half_rsqrt(float x)
{
    return __weft_target_has_estimates() ? LANEWISE(rsqrt)(x) : 1 / square_root(x);
}

OVERLOAD float __weft_relaxed_pow(float x, float y)
{
    if (is_small_exponent(y))
        return small_power(x, (int)y);
    return flip_sign(native_powr(magnitude(x), y), nearest_integer(0.5f * y) != 0.5f * y ? bits_of(x) : 0);
}

VECTORIZE_BINARY(float, __weft_relaxed_pow, float, float)

/* clang-format off */
DEFINE_UNARY(float, native_tan, float, native_sin(x) / native_cos(x))
DEFINE_UNARY(float, native_exp2, float, exp2(x))
DEFINE_UNARY(float, native_exp, float, exp2(x * M_LOG2E_F))
DEFINE_UNARY(float, native_exp10, float, exp2(x * LOG2_10))
DEFINE_UNARY(float, native_log10, float, native_log2(x) * (LOG10_2_HIGH + LOG10_2_LOW))
DEFINE_UNARY(float, native_recip, float, 1 / x)
DEFINE_UNARY(float, native_rsqrt, float, half_rsqrt(x))
DEFINE_UNARY(float, native_sqrt, float, square_root(x))
DEFINE_BINARY(float, native_divide, float, x / y)
DEFINE_BINARY(float, native_powr, float, exp2(native_log2(x) * y))

DEFINE_UNARY(float, half_sin, float, sin(x))
DEFINE_UNARY(float, half_cos, float, cos(x))
DEFINE_UNARY(float, half_tan, float, tan(x))
DEFINE_UNARY(float, half_exp2, float, exp2(x))
DEFINE_UNARY(float, half_exp, float, native_exp(x))
DEFINE_UNARY(float, half_exp10, float, native_exp10(x))
DEFINE_UNARY(float, half_log2, float, native_log2(x))
DEFINE_UNARY(float, half_log, float, native_log(x))
DEFINE_UNARY(float, half_log10, float, native_log10(x))
DEFINE_UNARY(float, half_sqrt, float, square_root(x))
DEFINE_BINARY(float, half_divide, float, x / y)
DEFINE_BINARY(float, half_powr, float, native_powr(x, y))
/* clang-format on */

#define DEFINE_FAST_GEOMETRY(N)                                  \
    OVERLOAD float fast_length(float##N v)                       \
    {                                                            \
        return square_root(dot(v, v));                           \
    }                                                            \
    OVERLOAD float fast_distance(float##N a, float##N b)         \
    {                                                            \
        return fast_length(a - b);                               \
    }                                                            \
    OVERLOAD float##N fast_normalize(float##N v)                 \
    {                                                            \
        float squares = dot(v, v), factor = half_rsqrt(squares); \
        return v * (squares < SMALLEST_NORMAL ? 1 : factor);     \
    }

DEFINE_FAST_GEOMETRY()
DEFINE_FAST_GEOMETRY(2)
DEFINE_FAST_GEOMETRY(3)
DEFINE_FAST_GEOMETRY(4)
