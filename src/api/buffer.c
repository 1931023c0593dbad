/* Creates buffers and sub-buffers. */
#include "api/memory_checks.h"
#include "api/memory_properties.h"
#include "devices/cpu/transfer.h"

static cl_int check_size(cl_context context, size_t size, const void *host_pointer, bool *is_shared)
{
    struct allocation allocation;
    *is_shared = host_pointer && shared_memory_find(&context->shared_memory, host_pointer, &allocation);
    if (*is_shared && size > allocation_bytes_from(&allocation, host_pointer))
        return FAIL(context, CL_INVALID_BUFFER_SIZE,
                    "the buffer reaches past the end of host_ptr's allocation");
    return check_allocation_size(context, size);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret)
{
    const struct memory_request request = {.context = context,
                                           .type = CL_MEM_OBJECT_BUFFER,
                                           .flags = flags ?: CL_MEM_READ_WRITE,
                                           .size = size,
                                           .data = flags & CL_MEM_USE_HOST_PTR ? host_ptr : NULL};
    struct memory_properties given;
    cl_mem buffer = NULL;
    bool is_shared = false;
    cl_int status = FIRST_ERROR(
        check_context(context), read_memory_properties(context, properties, true, &given),
        check_memory_flags(context, flags), check_size(context, size, host_ptr, &is_shared),
        check_contents(context, &given, flags, host_ptr), create_with_properties(request, &given, &buffer));
    if (status != CL_SUCCESS)
        return result_or_null(NULL, status, errcode_ret);

    buffer->uses_svm = is_shared && request.data;
    if (flags & CL_MEM_COPY_HOST_PTR) {
        const struct box target = box_of_bytes(buffer->data, size), source = box_of_bytes(host_ptr, size);
        transfer_copy(context->devices[0]->cpus, &target, &source);
    }
    return result_or_null(buffer, CL_SUCCESS, errcode_ret);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret)
{
    return clCreateBufferWithProperties(context, NULL, flags, size, host_ptr, errcode_ret);
}

static cl_int check_sub_region(cl_mem parent, cl_buffer_create_type type, const cl_buffer_region *region)
{
    cl_context context = parent->context;
    if (parent->parent)
        return FAIL(context, CL_INVALID_MEM_OBJECT, "a sub-buffer cannot have sub-buffers");
    if (type != CL_BUFFER_CREATE_TYPE_REGION || !region)
        return FAIL(context, CL_INVALID_VALUE,
                    "a sub-buffer needs CL_BUFFER_CREATE_TYPE_REGION and a region");
    if (region->origin > parent->size || region->size > parent->size - region->origin)
        return FAIL(context, CL_INVALID_VALUE, "the region does not lie within the buffer's %zu bytes",
                    parent->size);
    if (!region->size)
        return FAIL(context, CL_INVALID_BUFFER_SIZE, "the region is empty");
    if (region->origin % DEVICE_MEMORY_ALIGNMENT)
        return FAIL(context, CL_MISALIGNED_SUB_BUFFER_OFFSET, "the origin, %zu, is not a multiple of %d",
                    region->origin, DEVICE_MEMORY_ALIGNMENT);
    return CL_SUCCESS;
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type buffer_create_type,
                         const void *buffer_create_info, cl_int *errcode_ret)
{
    const cl_buffer_region *region = buffer_create_info;
    cl_mem part = NULL;
    cl_int status = FIRST_ERROR(check_buffer(NULL, buffer), check_memory_flags(buffer->context, flags),
                                inherit_memory_flags(buffer, &flags),
                                check_sub_region(buffer, buffer_create_type, region));
    if (status == CL_SUCCESS)
        status = memory_create(&(struct memory_request){.context = buffer->context,
                                                        .type = CL_MEM_OBJECT_BUFFER,
                                                        .flags = flags,
                                                        .size = region->size,
                                                        .parent = buffer,
                                                        .offset = region->origin},
                               &part);
    return result_or_null(part, status, errcode_ret);
}
