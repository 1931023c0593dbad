/* cl_intel_unified_shared_memory. Host, device and shared allocations differ only in what queries say. */
#include "api/info.h"
#include "api/memory_checks.h"
#include "api/pointers.h"
#include "api/properties.h"

enum {
    PLACEMENT_FLAGS = CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL
};

static cl_int check_device(cl_context context, const struct allocation_kind *kind)
{
    if ((kind->device || kind->type == CL_MEM_TYPE_DEVICE_INTEL) &&
        !context_has_device(context, kind->device))
        return FAIL(context, CL_INVALID_DEVICE, "the device is not one of the context's");
    return CL_SUCCESS;
}

static cl_int read_flags(cl_context context, const cl_mem_properties_intel *properties,
                         struct allocation_kind *kind)
{
    struct property flags = {.name = CL_MEM_ALLOC_FLAGS_INTEL};
    cl_int status = read_properties(context, CL_INVALID_PROPERTY, properties, &flags, 1, &(size_t){0});
    if (status != CL_SUCCESS)
        return status;
    kind->flags = flags.value;
    cl_bitfield allowed =
        CL_MEM_ALLOC_WRITE_COMBINED_INTEL | (kind->type == CL_MEM_TYPE_SHARED_INTEL ? PLACEMENT_FLAGS : 0);
    if ((kind->flags & ~allowed) || (kind->flags & PLACEMENT_FLAGS) == PLACEMENT_FLAGS)
        return FAIL(context, CL_INVALID_PROPERTY, "the allocation flags do not suit this kind of memory");
    return CL_SUCCESS;
}

static void *allocate(cl_context context, struct allocation_kind kind,
                      const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                      cl_int *errcode_ret)
{
    void *pointer = NULL;
    cl_int status = FIRST_ERROR(
        check_context(context), check_device(context, &kind), read_flags(context, properties, &kind),
        check_alignment(context, alignment, DEVICE_MEMORY_ALIGNMENT), check_allocation_size(context, size),
        allocate_by_pointer(context, size, alignment, kind, &pointer));
    return result_or_null(pointer, status, errcode_ret);
}

void *clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel *properties, size_t size,
                          cl_uint alignment, cl_int *errcode_ret)
{
    const struct allocation_kind kind = {.type = CL_MEM_TYPE_HOST_INTEL};
    return allocate(context, kind, properties, size, alignment, errcode_ret);
}

void *clDeviceMemAllocINTEL(cl_context context, cl_device_id device,
                            const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                            cl_int *errcode_ret)
{
    const struct allocation_kind kind = {.type = CL_MEM_TYPE_DEVICE_INTEL, .device = device};
    return allocate(context, kind, properties, size, alignment, errcode_ret);
}

void *clSharedMemAllocINTEL(cl_context context, cl_device_id device,
                            const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                            cl_int *errcode_ret)
{
    const struct allocation_kind kind = {.type = CL_MEM_TYPE_SHARED_INTEL, .device = device};
    return allocate(context, kind, properties, size, alignment, errcode_ret);
}

/* Its type is unknown, and the rest 0, unless the pointer lies in unified shared memory. */
static struct allocation find_allocation(cl_context context, const void *pointer)
{
    struct allocation found;
    if (shared_memory_find(&context->shared_memory, pointer, &found) &&
        found.kind.type != CL_MEM_TYPE_UNKNOWN_INTEL)
        return found;
    return (struct allocation){.kind.type = CL_MEM_TYPE_UNKNOWN_INTEL};
}

static cl_int free_allocation(cl_context context, void *pointer, bool is_blocking)
{
    const struct allocation found = find_allocation(context, pointer);
    if (found.storage.data != pointer)
        return FAIL(context, CL_INVALID_VALUE, "no unified shared memory of this context starts at %p",
                    pointer);
    const struct box bytes = box_of_bytes(pointer, found.size);
    return free_by_pointer(context, pointer, is_blocking ? &bytes : NULL);
}

cl_int clMemFreeINTEL(cl_context context, void *ptr)
{
    return FIRST_ERROR(check_context(context), free_allocation(context, ptr, false));
}

cl_int clMemBlockingFreeINTEL(cl_context context, void *ptr)
{
    return FIRST_ERROR(check_context(context), free_allocation(context, ptr, true));
}

cl_int clGetMemAllocInfoINTEL(cl_context context, const void *ptr, cl_mem_info_intel param_name,
                              size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return invalid_handle(OBJECT_CONTEXT);
    const struct allocation found = find_allocation(context, ptr);
    const struct info_request request = {context, param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_MEM_ALLOC_TYPE_INTEL:
        return INFO(&request, cl_unified_shared_memory_type_intel, found.kind.type);
    case CL_MEM_ALLOC_BASE_PTR_INTEL:
        return INFO(&request, void *, found.storage.data);
    case CL_MEM_ALLOC_SIZE_INTEL:
        return INFO(&request, size_t, found.size);
    case CL_MEM_ALLOC_DEVICE_INTEL:
        return INFO(&request, cl_device_id, found.kind.device);
    case CL_MEM_ALLOC_FLAGS_INTEL:
        return INFO(&request, cl_mem_alloc_flags_intel, found.kind.flags);
    default:
        return info_unknown(&request, param_name);
    }
}

cl_int clEnqueueMemFillINTEL(cl_command_queue command_queue, void *dst_ptr, const void *pattern,
                             size_t pattern_size, size_t size, cl_uint num_events_in_wait_list,
                             const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    return submit_pointer_fill(&to, CL_COMMAND_MEMFILL_INTEL, dst_ptr, pattern, pattern_size, size);
}

cl_int clEnqueueMemsetINTEL(cl_command_queue command_queue, void *dst_ptr, cl_int value, size_t size,
                            cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event)
{
    return clEnqueueMemFillINTEL(command_queue, dst_ptr, &(cl_uchar){value}, 1, size, num_events_in_wait_list,
                                 event_wait_list, event);
}

cl_int clEnqueueMemcpyINTEL(cl_command_queue command_queue, cl_bool blocking, void *dst_ptr,
                            const void *src_ptr, size_t size, cl_uint num_events_in_wait_list,
                            const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, blocking, num_events_in_wait_list, event_wait_list, event);
    return submit_pointer_copy(&to, CL_COMMAND_MEMCPY_INTEL, dst_ptr, src_ptr, size);
}

cl_int clEnqueueMigrateMemINTEL(cl_command_queue command_queue, const void *ptr, size_t size,
                                cl_mem_migration_flags flags, cl_uint num_events_in_wait_list,
                                const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    return FIRST_ERROR(submission_check(&to), check_migration_flags(command_queue->context, flags),
                       submit_pointer_hint(&to, CL_COMMAND_MIGRATEMEM_INTEL, ptr, size));
}

cl_int clEnqueueMemAdviseINTEL(cl_command_queue command_queue, const void *ptr, size_t size,
                               cl_mem_advice_intel advice, cl_uint num_events_in_wait_list,
                               const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    cl_int status = submission_check(&to);
    if (status == CL_SUCCESS && advice)
        return FAIL(command_queue->context, CL_INVALID_VALUE, "the advice 0x%x is not known", advice);
    return FIRST_ERROR(status, submit_pointer_hint(&to, CL_COMMAND_MEMADVISE_INTEL, ptr, size));
}
