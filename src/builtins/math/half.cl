/* The half functions. They work in float, which is so much wider that rounding twice does no harm. */
#include "builtins/math/functions.h"

#define DEFINE_ONE_OPERAND(T, name) DEFINE_UNARY(T, name, T, name((float)x))
#define DEFINE_TWO_OPERANDS(T, name) DEFINE_BINARY(T, name, T, name((float)x, (float)y))
#define DEFINE_THREE_OPERANDS(T, name)             \
    OVERLOAD T name(T x, T y, T z)                 \
    {                                              \
        return name((float)x, (float)y, (float)z); \
    }
#define DEFINE_WITH_INT(T, name)  \
    OVERLOAD T name(T x, int n)   \
    {                             \
        return name((float)x, n); \
    }

FOR_UNARY_FUNCTIONS(DEFINE_ONE_OPERAND, half)
FOR_BINARY_FUNCTIONS(DEFINE_TWO_OPERANDS, half)
FOR_TERNARY_FUNCTIONS(DEFINE_THREE_OPERANDS, half)
FOR_FUNCTIONS_WITH_INT(DEFINE_WITH_INT, half)

OVERLOAD int ilogb(half x)
{
    return ilogb((float)x);
}

OVERLOAD half frexp(half x, int *exponent)
{
    return frexp((float)x, exponent);
}

OVERLOAD half lgamma_r(half x, int *sign)
{
    return lgamma_r((float)x, sign);
}

OVERLOAD half remquo(half x, half y, int *quotient)
{
    return remquo((float)x, (float)y, quotient);
}

OVERLOAD half sincos(half x, half *cosine)
{
    float wide_cosine, sine = sincos((float)x, &wide_cosine);
    *cosine = wide_cosine;
    return sine;
}

OVERLOAD half modf(half x, half *whole)
{
    float wide_whole, fraction = modf((float)x, &wide_whole);
    *whole = wide_whole;
    return fraction;
}

OVERLOAD half fract(half x, half *whole)
{
    float wide_whole, fraction = fract((float)x, &wide_whole);
    *whole = wide_whole;
    return min(fraction, 0x1.ffcp-1f); /* it must not round up to 1 */
}

#define DEFINE_GEOMETRY(N, widen, narrow)         \
    OVERLOAD half dot(half##N a, half##N b)       \
    {                                             \
        return dot(widen(a), widen(b));           \
    }                                             \
    OVERLOAD half length(half##N v)               \
    {                                             \
        return fast_length(widen(v));             \
    }                                             \
    OVERLOAD half distance(half##N a, half##N b)  \
    {                                             \
        return fast_distance(widen(a), widen(b)); \
    }                                             \
    OVERLOAD half##N normalize(half##N v)         \
    {                                             \
        return narrow(normalize(widen(v)));       \
    }

DEFINE_GEOMETRY(, convert_float, convert_half)
DEFINE_GEOMETRY(2, convert_float2, convert_half2)
DEFINE_GEOMETRY(3, convert_float3, convert_half3)
DEFINE_GEOMETRY(4, convert_float4, convert_half4)

OVERLOAD half3 cross(half3 a, half3 b)
{
    return convert_half3(cross(convert_float3(a), convert_float3(b)));
}

OVERLOAD half4 cross(half4 a, half4 b)
{
    return convert_half4(cross(convert_float4(a), convert_float4(b)));
}
