/* The float functions that trade accuracy for speed: native_, half_ and fast_. The native_ ones also
 * meet the bounds of -cl-fast-relaxed-math, and passes/specialize_math.c calls them under that option. */
#define REAL_BITS 32
#include "builtins/math/exp_log.h"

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

/* The 11-bit estimates take subnormals for 0, as half_ functions may. */
OVERLOAD float half_recip(float x)
{
    return __weft_target_has_avx512() ? LANEWISE(rcp)(x) : 1 / x;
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

#define DEFINE_UNARY(name, result) \
    OVERLOAD float name(float x)   \
    {                              \
        return result;             \
    }
#define DEFINE_BINARY(name, result)       \
    OVERLOAD float name(float x, float y) \
    {                                     \
        return result;                    \
    }

/* clang-format off */
DEFINE_UNARY(native_tan, native_sin(x) / native_cos(x))
DEFINE_UNARY(native_exp2, exp2(x))
DEFINE_UNARY(native_exp, exp2(x * M_LOG2E_F))
DEFINE_UNARY(native_exp10, exp2(x * LOG2_10))
DEFINE_UNARY(native_log, native_log2(x) * M_LN2_F)
DEFINE_UNARY(native_log10, native_log2(x) * (LOG10_2_HIGH + LOG10_2_LOW))
DEFINE_UNARY(native_recip, 1 / x)
DEFINE_UNARY(native_rsqrt, half_rsqrt(x))
DEFINE_UNARY(native_sqrt, square_root(x))
DEFINE_BINARY(native_divide, x / y)
DEFINE_BINARY(native_powr, exp2(native_log2(x) * y))

DEFINE_UNARY(half_sin, sin(x))
DEFINE_UNARY(half_cos, cos(x))
DEFINE_UNARY(half_tan, tan(x))
DEFINE_UNARY(half_exp2, exp2(x))
DEFINE_UNARY(half_exp, native_exp(x))
DEFINE_UNARY(half_exp10, native_exp10(x))
DEFINE_UNARY(half_log2, native_log2(x))
DEFINE_UNARY(half_log, native_log(x))
DEFINE_UNARY(half_log10, native_log10(x))
DEFINE_UNARY(half_sqrt, square_root(x))
DEFINE_BINARY(half_divide, x / y)
DEFINE_BINARY(half_powr, native_powr(x, y))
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
