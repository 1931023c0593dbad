/* Tells which space a generic pointer lies in, from the bounds of the running thread's memory. */
#include "builtins/overloads.h"
#include "builtins/primitives.h"

INLINE bool lies_in(const void *pointer, uintptr_t start, ulong size)
{
    return (uintptr_t)pointer - start < size;
}

INLINE bool is_local(const void *pointer)
{
    return lies_in(pointer, (uintptr_t)__weft_worker()->local_memory, __weft_worker()->local_bytes);
}

/* Private variables are on the stack, or in item memory if they live across a barrier. */
INLINE bool is_private(const void *pointer)
{
    global struct worker *worker = __weft_worker();
    bool is_on_stack =
        lies_in(pointer, (uintptr_t)worker->stack_top - worker->stack_bytes, worker->stack_bytes);
    return is_on_stack | lies_in(pointer, (uintptr_t)worker->item_memory, worker->item_bytes);
}

/* Clang turns to_global, to_local and to_private into these. */

global void *__to_global(void *pointer)
{
    return is_local(pointer) || is_private(pointer) ? 0 : (global void *)pointer;
}

local void *__to_local(void *pointer)
{
    return is_local(pointer) ? (local void *)pointer : 0;
}

__private void *__to_private(void *pointer)
{
    return is_private(pointer) ? (private void *)pointer : 0;
}

OVERLOAD cl_mem_fence_flags get_fence(const void *pointer)
{
    return is_local(pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

OVERLOAD cl_mem_fence_flags get_fence(void *pointer)
{
    return get_fence((const void *)pointer);
}
