/* Comparisons, classification, and selection by masks. */
#include "builtins/ranges.h"

/* T is the scalar or vector of ELEMENT, and BIT_PATTERN the signed integers as large. The operators already
 * give 1 for scalars and -1 for vectors. */
#define DEFINE_RELATIONS(R, T, ELEMENT, BIT_PATTERN)                                                       \
    DEFINE_BINARY(R, isequal, T, x == y)                                                                   \
    DEFINE_BINARY(R, isnotequal, T, x != y)                                                                \
    DEFINE_BINARY(R, isgreater, T, x > y)                                                                  \
    DEFINE_BINARY(R, isgreaterequal, T, x >= y)                                                            \
    DEFINE_BINARY(R, isless, T, x < y)                                                                     \
    DEFINE_BINARY(R, islessequal, T, x <= y)                                                               \
    DEFINE_BINARY(R, islessgreater, T, (x < y) | (x > y))                                                  \
    DEFINE_BINARY(R, isordered, T, (x == x) & (y == y))                                                    \
    DEFINE_BINARY(R, isunordered, T, (x != x) | (y != y))                                                  \
    DEFINE_UNARY(R, isnan, T, x != x)                                                                      \
    DEFINE_UNARY(R, isinf, T, __builtin_elementwise_abs(x) == (ELEMENT)INFINITY)                           \
    DEFINE_UNARY(R, isfinite, T, __builtin_elementwise_abs(x) < (ELEMENT)INFINITY)                         \
    DEFINE_UNARY(R, isnormal, T, isfinite(x) & (__builtin_elementwise_abs(x) >= SMALLEST_NORMAL(ELEMENT))) \
    DEFINE_UNARY(R, signbit, T, AS(BIT_PATTERN, x) < (BIT_PATTERN)0)
#define DEFINE_SCALAR_RELATIONS(T) DEFINE_RELATIONS(int, T, T, SIGNED(T))
#define DEFINE_VECTOR_RELATIONS(T, N) \
    DEFINE_RELATIONS(VECTOR(SIGNED(T), N), VECTOR(T, N), T, VECTOR(SIGNED(T), N))
FOR_FLOAT_TYPES(DEFINE_SCALAR_RELATIONS)
FOR_FLOAT_TYPES(FOR_VECTOR_WIDTHS, DEFINE_VECTOR_RELATIONS)

#define DEFINE_VECTOR_VOTES(T, N, LOW_N, low, HIGH_N, high)        \
    DEFINE_UNARY(int, any, VECTOR(T, N), any(x.low) | any(x.high)) \
    DEFINE_UNARY(int, all, VECTOR(T, N), all(x.low) & all(x.high))
#define DEFINE_VOTES(T)              \
    DEFINE_UNARY(int, any, T, x < 0) \
    DEFINE_UNARY(int, all, T, x < 0) \
    FOR_SPLITS(DEFINE_VECTOR_VOTES, T)
FOR_SIGNED_TYPES(DEFINE_VOTES)

/* A scalar select tests the whole mask, and a vector select the top bit of each element. */
#define TOP_BITS(T, N, mask) ((VECTOR(SIGNED(T), N))(mask < (SIGNED(T))0))
#define DEFINE_VECTOR_SELECT(T, N, LOW_N, low, HIGH_N, high)                   \
    OVERLOAD T##N select(T##N x, T##N y, VECTOR(SIGNED(T), N) mask)            \
    {                                                                          \
        return (T##N)(select(x.low, y.low, TOP_BITS(T, LOW_N, mask.low)),      \
                      select(x.high, y.high, TOP_BITS(T, HIGH_N, mask.high))); \
    }
#define DEFINE_SELECTS(T)                       \
    OVERLOAD T select(T x, T y, SIGNED(T) mask) \
    {                                           \
        return mask ? y : x;                    \
    }                                           \
    FOR_SPLITS(DEFINE_VECTOR_SELECT, T)
FOR_ALL_TYPES(DEFINE_SELECTS)

#define DEFINE_UNSIGNED_SELECTS_OF(T, S, U)                                  \
    OVERLOAD T select(T x, T y, U mask)                                      \
    {                                                                        \
        return select(x, y, AS(S, mask));                                    \
    }                                                                        \
    OVERLOAD T bitselect(T x, T y, T mask)                                   \
    {                                                                        \
        return AS(T, (U)(AS(U, x) ^ ((AS(U, x) ^ AS(U, y)) & AS(U, mask)))); \
    }
#define DEFINE_UNSIGNED_SELECTS(T, N) \
    DEFINE_UNSIGNED_SELECTS_OF(T##N, VECTOR(SIGNED(T), N), VECTOR(UNSIGNED(T), N))
FOR_ALL_TYPES(FOR_WIDTHS, DEFINE_UNSIGNED_SELECTS)
