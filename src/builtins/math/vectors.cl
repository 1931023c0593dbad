/* The vector overloads of the maths and common functions that have one result. */
#include "builtins/math/functions.h"

#define UNARY(T, name) VECTORIZE_UNARY(T, name, T)
#define BINARY(T, name) VECTORIZE_BINARY(T, name, T, T)
#define TERNARY(T, name) VECTORIZE_TERNARY(T, name, T, T, T)
#define WITH_INT(T, name) VECTORIZE_BINARY(T, name, T, int)

/* The overloads in which a scalar stands for every element. */
#define SCALAR_SECOND(T, name, Y, N) \
    OVERLOAD T##N name(T##N x, Y y)  \
    {                                \
        return name(x, (Y##N)y);     \
    }
#define WITH_SCALARS(T, N)                           \
    SCALAR_SECOND(T, fmax, T, N)                     \
    SCALAR_SECOND(T, fmin, T, N)                     \
    SCALAR_SECOND(T, max, T, N)                      \
    SCALAR_SECOND(T, min, T, N)                      \
    SCALAR_SECOND(T, ldexp, int, N)                  \
    OVERLOAD T##N clamp(T##N x, T low, T high)       \
    {                                                \
        return clamp(x, (T##N)low, (T##N)high);      \
    }                                                \
    OVERLOAD T##N mix(T##N x, T##N y, T share)       \
    {                                                \
        return mix(x, y, (T##N)share);               \
    }                                                \
    OVERLOAD T##N step(T edge, T##N x)               \
    {                                                \
        return step((T##N)edge, x);                  \
    }                                                \
    OVERLOAD T##N smoothstep(T low, T high, T##N x)  \
    {                                                \
        return smoothstep((T##N)low, (T##N)high, x); \
    }

#define VECTORIZE_TYPE(T)                \
    FOR_UNARY_FUNCTIONS(UNARY, T)        \
    FOR_BINARY_FUNCTIONS(BINARY, T)      \
    FOR_TERNARY_FUNCTIONS(TERNARY, T)    \
    FOR_FUNCTIONS_WITH_INT(WITH_INT, T)  \
    UNARY(T, fabs)                       \
    BINARY(T, copysign)                  \
    BINARY(T, nextafter)                 \
    TERNARY(T, fma)                      \
    VECTORIZE_UNARY(int, ilogb, T)       \
    VECTORIZE_UNARY(T, nan, UNSIGNED(T)) \
    FOR_VECTOR_WIDTHS(WITH_SCALARS, T)

FOR_FLOAT_TYPES(VECTORIZE_TYPE)

#define FAST_UNARY(T, name) UNARY(T, native_##name) UNARY(T, half_##name)
#define FAST_BINARY(T, name) BINARY(T, native_##name) BINARY(T, half_##name)

FOR_FAST_UNARY_FUNCTIONS(FAST_UNARY, float)
FOR_FAST_BINARY_FUNCTIONS(FAST_BINARY, float)
