/* The atomic functions of OpenCL C 1.x: atomic_* and atom_*. */
#include "builtins/atomics/extremes.h"

/* They promise no order. Programs build locks from the exchanges all the same, so those keep one.
 * `volatile` is cast away throughout, as it would keep the compiler from merging operations. */
#define DEFINE_UPDATE(name, T, SPACE, builtin, order)      \
    OVERLOAD T name(volatile SPACE T *object, T operand)   \
    {                                                      \
        return builtin((SPACE T *)object, operand, order); \
    }

#define DEFINE_IN_SPACE(prefix, T, SPACE)                                                           \
    DEFINE_UPDATE(prefix##_add, T, SPACE, __atomic_fetch_add, __ATOMIC_RELAXED)                     \
    DEFINE_UPDATE(prefix##_sub, T, SPACE, __atomic_fetch_sub, __ATOMIC_RELAXED)                     \
    DEFINE_UPDATE(prefix##_min, T, SPACE, fetch_min, __ATOMIC_RELAXED)                              \
    DEFINE_UPDATE(prefix##_max, T, SPACE, fetch_max, __ATOMIC_RELAXED)                              \
    DEFINE_UPDATE(prefix##_and, T, SPACE, __atomic_fetch_and, __ATOMIC_RELAXED)                     \
    DEFINE_UPDATE(prefix##_or, T, SPACE, __atomic_fetch_or, __ATOMIC_RELAXED)                       \
    DEFINE_UPDATE(prefix##_xor, T, SPACE, __atomic_fetch_xor, __ATOMIC_RELAXED)                     \
    DEFINE_UPDATE(prefix##_xchg, T, SPACE, __atomic_exchange_n, __ATOMIC_ACQ_REL)                   \
    OVERLOAD T prefix##_inc(volatile SPACE T *object)                                               \
    {                                                                                               \
        return __atomic_fetch_add((SPACE T *)object, 1, __ATOMIC_RELAXED);                          \
    }                                                                                               \
    OVERLOAD T prefix##_dec(volatile SPACE T *object)                                               \
    {                                                                                               \
        return __atomic_fetch_sub((SPACE T *)object, 1, __ATOMIC_RELAXED);                          \
    }                                                                                               \
    OVERLOAD T prefix##_cmpxchg(volatile SPACE T *object, T expected, T desired)                    \
    {                                                                                               \
        __atomic_compare_exchange_n((SPACE T *)object, &expected, desired, false, __ATOMIC_ACQ_REL, \
                                    __ATOMIC_ACQUIRE);                                              \
        return expected;                                                                            \
    }

/* C++ for OpenCL also declares the atomic_* functions for generic pointers. */
#define DEFINE_SPACE(SPACE)                                                        \
    DEFINE_IN_SPACE(atomic, int, SPACE)                                            \
    DEFINE_IN_SPACE(atomic, uint, SPACE)                                           \
    DEFINE_IN_SPACE(atom, int, SPACE)                                              \
    DEFINE_IN_SPACE(atom, uint, SPACE)                                             \
    DEFINE_IN_SPACE(atom, long, SPACE)                                             \
    DEFINE_IN_SPACE(atom, ulong, SPACE)                                            \
    OVERLOAD float atomic_xchg(volatile SPACE float *object, float value)          \
    {                                                                              \
        return as_float(atomic_xchg((volatile SPACE int *)object, as_int(value))); \
    }

DEFINE_SPACE(global)
DEFINE_SPACE(local)
DEFINE_SPACE(generic)
