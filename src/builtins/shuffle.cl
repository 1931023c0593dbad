/* shuffle and shuffle2. A constant mask folds to plain moves. */
#include "builtins/overloads.h"

#define DEFINE_WIDER_SHUFFLES(T, M, N)                                                          \
    OVERLOAD VECTOR(T, N) shuffle(VECTOR(T, M) x, VECTOR(UNSIGNED(T), N) mask)                  \
    {                                                                                           \
        return (VECTOR(T, N))(shuffle(x, mask.lo), shuffle(x, mask.hi));                        \
    }                                                                                           \
    OVERLOAD VECTOR(T, N) shuffle2(VECTOR(T, M) x, VECTOR(T, M) y, VECTOR(UNSIGNED(T), N) mask) \
    {                                                                                           \
        return (VECTOR(T, N))(shuffle2(x, y, mask.lo), shuffle2(x, y, mask.hi));                \
    }

/* M is the width of the inputs. */
#define DEFINE_SHUFFLES(M, T)                                                                         \
    OVERLOAD VECTOR(T, 2) shuffle(VECTOR(T, M) x, VECTOR(UNSIGNED(T), 2) mask)                        \
    {                                                                                                 \
        return (VECTOR(T, 2))(x[mask.s0 % M], x[mask.s1 % M]);                                        \
    }                                                                                                 \
    OVERLOAD VECTOR(T, 2) shuffle2(VECTOR(T, M) x, VECTOR(T, M) y, VECTOR(UNSIGNED(T), 2) mask)       \
    {                                                                                                 \
        return select(shuffle(x, mask), shuffle(y, mask), (mask & (UNSIGNED(T))M) != (UNSIGNED(T))0); \
    }                                                                                                 \
    DEFINE_WIDER_SHUFFLES(T, M, 4)                                                                    \
    DEFINE_WIDER_SHUFFLES(T, M, 8)                                                                    \
    DEFINE_WIDER_SHUFFLES(T, M, 16)

FOR_ALL_TYPES(DEFINE_SHUFFLES, 2)
FOR_ALL_TYPES(DEFINE_SHUFFLES, 4)
FOR_ALL_TYPES(DEFINE_SHUFFLES, 8)
FOR_ALL_TYPES(DEFINE_SHUFFLES, 16)
