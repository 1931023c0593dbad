/* Atomic minima and maxima, called as Clang's builtins are. Most change nothing, and a relaxed one may find
 * that out with a load, which leaves the cache line shared among the cores. */
#pragma once
#include "builtins/overloads.h"

#define DEFINE_EXTREME(name, is_no_better, SPACE, is_shared, T)                          \
    INLINE T name(SPACE T *object, T operand, int order)                                 \
    {                                                                                    \
        if (is_shared && order == __ATOMIC_RELAXED) {                                    \
            T old = AS(T, __atomic_load_n((SPACE SIGNED(T) *)object, __ATOMIC_RELAXED)); \
            if (operand is_no_better old)                                                \
                return old;                                                              \
        }                                                                                \
        return __atomic_##name(object, operand, order);                                  \
    }
#define DEFINE_EXTREMES(SPACE, is_shared, T)           \
    DEFINE_EXTREME(fetch_min, >=, SPACE, is_shared, T) \
    DEFINE_EXTREME(fetch_max, <=, SPACE, is_shared, T)

FOR_ALL_TYPES(DEFINE_EXTREMES, global, true)
FOR_ALL_TYPES(DEFINE_EXTREMES, generic, true)
FOR_ALL_TYPES(DEFINE_EXTREMES, local, false)
