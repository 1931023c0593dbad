/* The overloads of the functions that store a second result, of type R, through a pointer. Each is
 * written for scalars and a generic pointer; this file adds the vectors and the named address spaces. */
#include "builtins/overloads.h"

/* How a function's leading operands are declared and passed on. */
#define DECLARE_ONE(T) T x
#define DECLARE_TWO(T) T x, T y
#define PASS_ONE(...) x __VA_ARGS__
#define PASS_TWO(...) x __VA_ARGS__, y __VA_ARGS__

#define SPLIT(T, name, R, operands, N, LOW_N, low, HIGH_N, high)                              \
    OVERLOAD T##N name(DECLARE_##operands(T##N), generic R##N *second)                        \
    {                                                                                         \
        R##LOW_N second_low;                                                                  \
        R##HIGH_N second_high;                                                                \
        T##N first = (T##N)(name(PASS_##operands(.low), (generic R##LOW_N *)&second_low),     \
                            name(PASS_##operands(.high), (generic R##HIGH_N *)&second_high)); \
        *second = (R##N)(second_low, second_high);                                            \
        return first;                                                                         \
    }

#define IN_SPACE(T, name, R, operands, space, N)                       \
    OVERLOAD T##N name(DECLARE_##operands(T##N), space R##N *second)   \
    {                                                                  \
        R##N result;                                                   \
        T##N first = name(PASS_##operands(), (generic R##N *)&result); \
        *second = result;                                              \
        return first;                                                  \
    }

#define DERIVE(...)                           \
    FOR_SPLITS(SPLIT, __VA_ARGS__)            \
    FOR_WIDTHS(IN_SPACE, __VA_ARGS__, global) \
    FOR_WIDTHS(IN_SPACE, __VA_ARGS__, local)  \
    FOR_WIDTHS(IN_SPACE, __VA_ARGS__, private)

#define DERIVE_FOR_TYPE(T)        \
    DERIVE(T, fract, T, ONE)      \
    DERIVE(T, modf, T, ONE)       \
    DERIVE(T, sincos, T, ONE)     \
    DERIVE(T, frexp, int, ONE)    \
    DERIVE(T, lgamma_r, int, ONE) \
    DERIVE(T, remquo, int, TWO)

FOR_FLOAT_TYPES(DERIVE_FOR_TYPE)
