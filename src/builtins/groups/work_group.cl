/* Work-group collectives. Every work-item stores its input, the first folds them all between two barriers,
 * and every one reads its output. The order of a fold depends on the group's size alone. */
#include "builtins/groups/operations.h"
#include "builtins/primitives.h"

#define FOLD static __attribute__((overloadable, noinline))

enum { CHUNK = 16 }; /* inputs that are folded at once */
#define CHUNK_POSITIONS(T) (VECTOR(T, 16))(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)

/* Outputs lie apart from inputs, so the next collective may store while this one is still being read.
 * There is room for one output before the first, and for a whole chunk at the end of either. */
INLINE local void *inputs(void)
{
    return __weft_group_scratch();
}

INLINE local void *outputs(void)
{
    return (local ulong *)inputs() + (group_item_count() / CHUNK + 1) * CHUNK;
}

/* Element i is x[i - distance], or that of `fill` where there is none. */
#define SHIFT_UP(x, fill, distance)                                                                    \
    __builtin_shufflevector(fill, x, 16 - distance, 17 - distance, 18 - distance, 19 - distance,       \
                            20 - distance, 21 - distance, 22 - distance, 23 - distance, 24 - distance, \
                            25 - distance, 26 - distance, 27 - distance, 28 - distance, 29 - distance, \
                            30 - distance, 31 - distance)

#define DEFINE_FOLDS(operation, T)                                                        \
    FOLD void reduce_##operation(local T *output, const local T##16 * chunks, uint count) \
    {                                                                                     \
        T##16 totals = IDENTITY(operation, T);                                            \
        for (uint i = 0; i < count / CHUNK; i++)                                          \
            totals = combine_##operation(totals, chunks[i]);                              \
        if (count % CHUNK != 0)                                                           \
            totals = CHUNK_POSITIONS(SIGNED(T)) < (SIGNED(T))(count % CHUNK)              \
                         ? combine_##operation(totals, chunks[count / CHUNK])             \
                         : totals;                                                        \
        T##8 eight = combine_##operation(totals.lo, totals.hi);                           \
        T##4 four = combine_##operation(eight.lo, eight.hi);                              \
        T##2 two = combine_##operation(four.lo, four.hi);                                 \
        *output = combine_##operation(two.lo, two.hi);                                    \
    }                                                                                     \
    FOLD void scan_##operation(local T *output, const local T##16 * chunks, uint count)   \
    {                                                                                     \
        T##16 identity = IDENTITY(operation, T), before = identity;                       \
        output[-1] = identity.s0;                                                         \
        for (uint i = 0; i * CHUNK < count; i++) {                                        \
            T##16 x = chunks[i];                                                          \
            x = combine_##operation(SHIFT_UP(x, identity, 1), x);                         \
            x = combine_##operation(SHIFT_UP(x, identity, 2), x);                         \
            x = combine_##operation(SHIFT_UP(x, identity, 4), x);                         \
            x = combine_##operation(SHIFT_UP(x, identity, 8), x);                         \
            ((local T##16 *)output)[i] = combine_##operation(before, x);                  \
            before = combine_##operation(before, (T##16)x.sf);                            \
        }                                                                                 \
    }

#define DEFINE_COLLECTIVE(name, T, fold, output_index)                               \
    OVERLOAD T name(T x)                                                             \
    {                                                                                \
        ((local T *)inputs())[get_local_linear_id()] = x;                            \
        __weft_barrier();                                                            \
        if (__builtin_expect(get_local_linear_id() == 0, 0))                         \
            fold((local T *)outputs(), (local T##16 *)inputs(), group_item_count()); \
        __weft_barrier();                                                            \
        return ((local T *)outputs())[output_index];                                 \
    }

#define DEFINE_OPERATION(operation, T)                                                                   \
    DEFINE_FOLDS(operation, T)                                                                           \
    DEFINE_COLLECTIVE(work_group_reduce_##operation, T, reduce_##operation, 0)                           \
    DEFINE_COLLECTIVE(work_group_scan_inclusive_##operation, T, scan_##operation, get_local_linear_id()) \
    DEFINE_COLLECTIVE(work_group_scan_exclusive_##operation, T, scan_##operation,                        \
                      (long)get_local_linear_id() - 1)

#define DEFINE_BROADCASTS(T)                                               \
    OVERLOAD T work_group_broadcast(T value, size_t linear_id)             \
    {                                                                      \
        local T *slots = inputs();                                         \
        slots[get_local_linear_id()] = value;                              \
        __weft_barrier();                                                  \
        T result = slots[min(linear_id, (size_t)group_item_count() - 1)];  \
        __weft_barrier();                                                  \
        return result;                                                     \
    }                                                                      \
    OVERLOAD T work_group_broadcast(T value, size_t x, size_t y)           \
    {                                                                      \
        return work_group_broadcast(value, y * get_local_size(0) + x);     \
    }                                                                      \
    OVERLOAD T work_group_broadcast(T value, size_t x, size_t y, size_t z) \
    {                                                                      \
        return work_group_broadcast(value, x, z * get_local_size(1) + y);  \
    }

#define DEFINE_ARITHMETIC(T) \
    DEFINE_BROADCASTS(T)     \
    DEFINE_OPERATION(add, T) \
    DEFINE_OPERATION(mul, T) \
    DEFINE_OPERATION(min, T) \
    DEFINE_OPERATION(max, T)
#define DEFINE_INTEGER(T)    \
    DEFINE_ARITHMETIC(T)     \
    DEFINE_OPERATION(and, T) \
    DEFINE_OPERATION(or, T)  \
    DEFINE_OPERATION(xor, T)

FOR_FLOAT_TYPES(DEFINE_ARITHMETIC)
DEFINE_INTEGER(int)
DEFINE_INTEGER(uint)
DEFINE_INTEGER(long)
DEFINE_INTEGER(ulong)

DEFINE_LOGICAL_OPERATIONS(work_group_reduce)
DEFINE_LOGICAL_OPERATIONS(work_group_scan_inclusive)
DEFINE_LOGICAL_OPERATIONS(work_group_scan_exclusive)

OVERLOAD int work_group_all(int predicate)
{
    return work_group_reduce_logical_and(predicate);
}

OVERLOAD int work_group_any(int predicate)
{
    return work_group_reduce_logical_or(predicate);
}
