/* The functions that only touch a number's bits, for half, float and double alike. */
#include "builtins/overloads.h"

#define DEFINE_ON_BITS(T)                                                                    \
    OVERLOAD T fabs(T x)                                                                     \
    {                                                                                        \
        return __builtin_elementwise_abs(x);                                                 \
    }                                                                                        \
    OVERLOAD T copysign(T x, T y)                                                            \
    {                                                                                        \
        return __builtin_elementwise_copysign(x, y);                                         \
    }                                                                                        \
    OVERLOAD T nan(UNSIGNED(T) code)                                                         \
    {                                                                                        \
        UNSIGNED(T) quiet = AS(UNSIGNED(T), (T)__builtin_nanf(""));                          \
        return AS(T, (UNSIGNED(T))(quiet | code));                                           \
    }                                                                                        \
    OVERLOAD T nextafter(T x, T y)                                                           \
    {                                                                                        \
        UNSIGNED(T) bits = AS(UNSIGNED(T), x);                                               \
        T next = AS(T, (UNSIGNED(T))((x < y) == (x > 0) ? bits + 1 : bits - 1));             \
        T from_zero = __builtin_elementwise_copysign(AS(T, (UNSIGNED(T))1), y);              \
        return __builtin_isunordered(x, y) ? x + y : x == y ? y : x == 0 ? from_zero : next; \
    }

FOR_FLOAT_TYPES(DEFINE_ON_BITS)
