/* Allocates, frees, copies and fills memory that goes by pointer. */
#include "api/pointers.h"
#include "api/memory_checks.h"
#include "api/places.h"
#include "runtime/watch/leaks.h"

cl_int check_alignment(cl_context context, size_t alignment, size_t limit)
{
    if (alignment && (!is_power_of_two(alignment) || alignment > limit))
        return FAIL(context, CL_INVALID_VALUE, "the alignment, %zu, is not a power of two up to %zu",
                    alignment, limit);
    return CL_SUCCESS;
}

cl_int check_pointer_range(cl_context context, const void *pointer, size_t size)
{
    struct allocation allocation;
    if (shared_memory_find(&context->shared_memory, pointer, &allocation) &&
        size > allocation_bytes_from(&allocation, pointer))
        return FAIL(context, CL_INVALID_VALUE, "%zu bytes at %p reach past the end of their allocation", size,
                    pointer);
    return check_not_null(context, pointer, "the pointer");
}

cl_int allocate_by_pointer(cl_context context, size_t size, size_t alignment, struct allocation_kind kind,
                           void **pointer)
{
    *pointer = shared_memory_allocate(&context->shared_memory, context->page_owner, size, alignment, kind);
    if (IS_WATCHED(checks_api) && *pointer)
        leaks_add_allocation(*pointer);
    return *pointer ? CL_SUCCESS : FAIL_NO_MEMORY(context);
}

cl_int free_by_pointer(cl_context context, void *pointer, const struct box *in_use)
{
    if (!pointer)
        return CL_SUCCESS;
    struct object *allocation = shared_memory_take(&context->shared_memory, pointer);
    if (!allocation)
        return FAIL(context, CL_INVALID_VALUE, "no allocation of this context starts at %p", pointer);
    if (IS_WATCHED(checks_api))
        leaks_remove_allocation(pointer);
    if (in_use)
        context_outlast_commands(context, allocation, in_use);
    object_drop(allocation);
    return CL_SUCCESS;
}

static cl_int place_in_range(cl_context context, const void *pointer, size_t size, struct place *place)
{
    return FIRST_ERROR(check_pointer_range(context, pointer, size),
                       place_at_pointer(context, pointer, size, place));
}

cl_int submit_pointer_copy(const struct submission *to, cl_command_type type, void *target,
                           const void *source, size_t size)
{
    struct place from, into;
    return FIRST_ERROR(submission_check(to), place_in_range(to->queue->context, source, size, &from),
                       place_in_range(to->queue->context, target, size, &into),
                       submit_copy(to, type, &into, &from));
}

cl_int submit_pointer_fill(const struct submission *to, cl_command_type type, void *target,
                           const void *pattern, size_t pattern_size, size_t size)
{
    struct place place;
    return FIRST_ERROR(submission_check(to), place_in_range(to->queue->context, target, size, &place),
                       check_fill_pattern(to->queue->context, pattern, pattern_size, (uintptr_t)target, size),
                       submit_fill(to, type, &place, pattern, pattern_size));
}

cl_int submit_pointer_hint(const struct submission *to, cl_command_type type, const void *pointer,
                           size_t size)
{
    return FIRST_ERROR(check_pointer_range(to->queue->context, pointer, size),
                       submit(to, command_create_empty(type)));
}
