/* Where a work-item is in its launch, and barriers and fences. */
#include "builtins/overloads.h"
#include "builtins/primitives.h"

/* These fold to one primitive or one load when the dimension is a constant, as it nearly always is. */
#define PICK(query, dimension, otherwise) \
    (dimension == 0 ? query(0) : dimension == 1 ? query(1) : dimension == 2 ? query(2) : otherwise)
#define GLOBAL_OFFSET(dimension) __weft_launch()->global_offset[dimension]
#define GLOBAL_SIZE(dimension) __weft_launch()->global_size[dimension]
#define GROUP_COUNT(dimension) __weft_launch()->group_count[dimension]
#define ENQUEUED_LOCAL_SIZE(dimension) __weft_launch()->local_size[dimension]

#define DEFINE_QUERY(name, query, otherwise)      \
    OVERLOAD size_t name(uint dimension)          \
    {                                             \
        return PICK(query, dimension, otherwise); \
    }

DEFINE_QUERY(get_global_id, __weft_global_id, 0)
DEFINE_QUERY(get_local_id, __weft_local_id, 0)
DEFINE_QUERY(get_group_id, __weft_group_id, 0)
DEFINE_QUERY(get_global_offset, GLOBAL_OFFSET, 0)
DEFINE_QUERY(get_global_size, GLOBAL_SIZE, 1)
DEFINE_QUERY(get_local_size, __weft_local_size, 1)
DEFINE_QUERY(get_enqueued_local_size, ENQUEUED_LOCAL_SIZE, 1)
DEFINE_QUERY(get_num_groups, GROUP_COUNT, 1)

OVERLOAD uint get_work_dim(void)
{
    return __weft_launch()->work_dim;
}

OVERLOAD size_t get_global_linear_id(void)
{
    size_t x = __weft_global_id(0) - GLOBAL_OFFSET(0);
    size_t y = __weft_global_id(1) - GLOBAL_OFFSET(1);
    size_t z = __weft_global_id(2) - GLOBAL_OFFSET(2);
    return (z * GLOBAL_SIZE(1) + y) * GLOBAL_SIZE(0) + x;
}

OVERLOAD size_t get_local_linear_id(void)
{
    size_t row = __weft_local_id(2) * __weft_local_size(1) + __weft_local_id(1);
    return row * __weft_local_size(0) + __weft_local_id(0);
}

/* One thread runs a whole group, so only a fence that reaches other groups takes an instruction. */
INLINE bool leaves_group(cl_mem_fence_flags flags, memory_scope scope)
{
    return (scope == memory_scope_device || scope == memory_scope_all_svm_devices) &&
           (flags & (CLK_GLOBAL_MEM_FENCE | CLK_IMAGE_MEM_FENCE));
}

/* The others still bind the compiler. */
OVERLOAD void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope)
{
    if (leaves_group(flags, scope))
        __c11_atomic_thread_fence(order);
    else
        __c11_atomic_signal_fence(order);
}

OVERLOAD void barrier(cl_mem_fence_flags)
{
    __weft_barrier();
}

OVERLOAD void work_group_barrier(cl_mem_fence_flags)
{
    __weft_barrier();
}

OVERLOAD void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    if (leaves_group(flags, scope))
        __c11_atomic_thread_fence(memory_order_release);
    __weft_barrier();
    if (leaves_group(flags, scope))
        __c11_atomic_thread_fence(memory_order_acquire);
}

/* The old fences have group scope on paper, but programs use them to publish results to other groups.
 * That costs no instruction on x86. */
#define DEFINE_OLD_FENCE(name, order)                              \
    OVERLOAD void name(cl_mem_fence_flags flags)                   \
    {                                                              \
        atomic_work_item_fence(flags, order, memory_scope_device); \
    }

DEFINE_OLD_FENCE(mem_fence, memory_order_acq_rel)
DEFINE_OLD_FENCE(read_mem_fence, memory_order_acquire)
DEFINE_OLD_FENCE(write_mem_fence, memory_order_release)
