/* The operations that work-groups and sub-groups reduce and scan with. */
#pragma once
#include "builtins/ranges.h"

#define IS_FLOAT(T) ((T)0.5f != 0)

#define IDENTITY(operation, T) ((T)IDENTITY_##operation(T))
#define IDENTITY_add(T) 0
#define IDENTITY_mul(T) 1
#define IDENTITY_min(T) (IS_FLOAT(T) ? (T)INFINITY : INTEGER_MAX(T))
#define IDENTITY_max(T) (IS_FLOAT(T) ? (T)(-INFINITY) : INTEGER_MIN(T))
#define IDENTITY_and(T) (-1)
#define IDENTITY_or(T) 0
#define IDENTITY_xor(T) 0

/* combine_OPERATION(x, y), for scalars and vectors. */
#define DEFINE_COMBINE(operation, T, expression) \
    INLINE T combine_##operation(T x, T y)       \
    {                                            \
        return expression;                       \
    }
/* Sums and products are taken in the type WRAPPING, whose overflow is defined. */
#define DEFINE_INTEGER_COMBINES(T, WRAPPING)                \
    DEFINE_COMBINE(add, T, (WRAPPING)x + (WRAPPING)y)       \
    DEFINE_COMBINE(mul, T, ((WRAPPING)x * (WRAPPING)y))     \
    DEFINE_COMBINE(min, T, __builtin_elementwise_min(x, y)) \
    DEFINE_COMBINE(max, T, __builtin_elementwise_max(x, y)) \
    DEFINE_COMBINE(and, T, (x & y))                         \
    DEFINE_COMBINE(or, T, x | y)                            \
    DEFINE_COMBINE(xor, T, x ^ y)
#define DEFINE_SCALAR_COMBINES(T) DEFINE_INTEGER_COMBINES(T, ulong)
#define DEFINE_VECTOR_COMBINES(T, N) DEFINE_INTEGER_COMBINES(T##N, T##N)
#define DEFINE_FLOAT_COMBINES(T, N)                               \
    DEFINE_COMBINE(add, T##N, x + y)                              \
    DEFINE_COMBINE(mul, T##N, (x * y))                            \
    DEFINE_COMBINE(min, T##N, __builtin_elementwise_minnum(x, y)) \
    DEFINE_COMBINE(max, T##N, __builtin_elementwise_maxnum(x, y))
FOR_INTEGER_TYPES(DEFINE_SCALAR_COMBINES)
FOR_INTEGER_TYPES(FOR_VECTOR_WIDTHS, DEFINE_VECTOR_COMBINES)
FOR_FLOAT_TYPES(FOR_WIDTHS, DEFINE_FLOAT_COMBINES)

INLINE uint group_item_count(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

/* The logical forms of a family of collectives, from its bitwise ones. */
#define DEFINE_LOGICAL(family, operation)                       \
    OVERLOAD int family##_logical_##operation(int predicate)    \
    {                                                           \
        return family##_##operation((int)(predicate != 0)) & 1; \
    }
#define DEFINE_LOGICAL_OPERATIONS(family) \
    DEFINE_LOGICAL(family, and) DEFINE_LOGICAL(family, or) DEFINE_LOGICAL(family, xor)
