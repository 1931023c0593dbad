/* Sub-group reductions and scans. The primitives leave out inactive lanes, so the uniform and the
 * non-uniform forms are the same. */
#include "builtins/groups/sub_group.h"

#define CODE_add(T) VECTOR_ADD
#define CODE_mul(T) VECTOR_MUL
#define CODE_min(T) (IS_SIGNED(T) ? VECTOR_MIN : VECTOR_UNSIGNED_MIN)
#define CODE_max(T) (IS_SIGNED(T) ? VECTOR_MAX : VECTOR_UNSIGNED_MAX)
#define CODE_and(T) VECTOR_AND
#define CODE_or(T) VECTOR_OR
#define CODE_xor(T) VECTOR_XOR

#define REDUCE(operation, T, x, cluster) \
    VECTOR_PRIMITIVE(reduce, T, x, IDENTITY(operation, T), CODE_##operation(T), cluster)
#define SCAN(operation, T, x, is_inclusive) \
    VECTOR_PRIMITIVE(scan, T, x, IDENTITY(operation, T), CODE_##operation(T), is_inclusive)

#define DEFINE_FAMILY(prefix, operation, T)                   \
    OVERLOAD T prefix##_reduce_##operation(T x)               \
    {                                                         \
        return REDUCE(operation, T, x, 0);                    \
    }                                                         \
    OVERLOAD T prefix##_scan_exclusive_##operation(T x)       \
    {                                                         \
        return SCAN(operation, T, x, false);                  \
    }                                                         \
    OVERLOAD T prefix##_scan_inclusive_##operation(T x)       \
    {                                                         \
        return SCAN(operation, T, x, true);                   \
    }

#define DEFINE_NON_UNIFORM(operation, T)                                 \
    DEFINE_FAMILY(sub_group_non_uniform, operation, T)                   \
    OVERLOAD T sub_group_clustered_reduce_##operation(T x, uint cluster) \
    {                                                                    \
        return REDUCE(operation, T, x, cluster);                         \
    }

#define DEFINE_UNIFORM(prefix, T) \
    DEFINE_FAMILY(prefix, add, T) \
    DEFINE_FAMILY(prefix, min, T) \
    DEFINE_FAMILY(prefix, max, T)

FOR_ALL_TYPES(DEFINE_UNIFORM, sub_group)
FOR_INTEGER_TYPES(DEFINE_UNIFORM, intel_sub_group)
FOR_ALL_TYPES(DEFINE_NON_UNIFORM, add)
FOR_ALL_TYPES(DEFINE_NON_UNIFORM, mul)
FOR_ALL_TYPES(DEFINE_NON_UNIFORM, min)
FOR_ALL_TYPES(DEFINE_NON_UNIFORM, max)
FOR_INTEGER_TYPES(DEFINE_NON_UNIFORM, and)
FOR_INTEGER_TYPES(DEFINE_NON_UNIFORM, or)
FOR_INTEGER_TYPES(DEFINE_NON_UNIFORM, xor)

DEFINE_LOGICAL_OPERATIONS(sub_group_non_uniform_reduce)
DEFINE_LOGICAL_OPERATIONS(sub_group_non_uniform_scan_inclusive)
DEFINE_LOGICAL_OPERATIONS(sub_group_non_uniform_scan_exclusive)

#define DEFINE_CLUSTERED_LOGICAL(operation)                                                  \
    OVERLOAD int sub_group_clustered_reduce_logical_##operation(int predicate, uint cluster) \
    {                                                                                        \
        return sub_group_clustered_reduce_##operation(predicate != 0, cluster) & 1;          \
    }
DEFINE_CLUSTERED_LOGICAL(and)
DEFINE_CLUSTERED_LOGICAL(or)
DEFINE_CLUSTERED_LOGICAL(xor)
