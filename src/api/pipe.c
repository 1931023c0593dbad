/* Creates and queries pipes. */
#include "abi/pipe.h"
#include "api/info.h"
#include "api/memory_checks.h"
#include "devices/cpu/machine.h"

enum { PIPE_FLAGS = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS };

static cl_int check_request(cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint max_packets,
                            const cl_pipe_properties *properties)
{
    if (flags & ~(cl_mem_flags)PIPE_FLAGS)
        return FAIL(context, CL_INVALID_VALUE,
                    "a pipe takes only CL_MEM_READ_WRITE and CL_MEM_HOST_NO_ACCESS");
    if (properties)
        return FAIL(context, CL_INVALID_VALUE, "a pipe's properties must be NULL");
    if (!packet_size || packet_size > DEVICE_MAX_PIPE_PACKET)
        return FAIL(context, CL_INVALID_PIPE_SIZE, "the packet size, %u, is not between 1 and %d",
                    packet_size, DEVICE_MAX_PIPE_PACKET);
    if (!max_packets)
        return FAIL(context, CL_INVALID_PIPE_SIZE, "a pipe must hold at least one packet");
    if (max_packets > MAX_PIPE_PACKETS || (uint64_t)max_packets * packet_size > machine()->max_allocation)
        return FAIL(context, CL_MEM_OBJECT_ALLOCATION_FAILURE, "%u packets are too many for a pipe",
                    max_packets);
    return CL_SUCCESS;
}

static cl_int create_pipe(cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint max_packets,
                          cl_mem *created)
{
    size_t slots = 1;
    while (slots < max_packets)
        slots *= 2;
    const struct memory_request request = {.context = context,
                                           .type = CL_MEM_OBJECT_PIPE,
                                           .flags = flags ?: PIPE_FLAGS,
                                           .size = sizeof(struct pipe_head) + slots * packet_size};
    cl_int status = memory_create(&request, created);
    if (status == CL_SUCCESS)
        *(struct pipe_head *)(*created)->data = (struct pipe_head){
            .packet_size = packet_size, .max_packets = max_packets, .slot_mask = slots - 1};
    return status;
}

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint pipe_packet_size,
                    cl_uint pipe_max_packets, const cl_pipe_properties *properties, cl_int *errcode_ret)
{
    cl_mem pipe = NULL;
    cl_int status = FIRST_ERROR(check_context(context),
                                check_request(context, flags, pipe_packet_size, pipe_max_packets, properties),
                                create_pipe(context, flags, pipe_packet_size, pipe_max_packets, &pipe));
    return result_or_null(pipe, status, errcode_ret);
}

cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info param_name, size_t param_value_size, void *param_value,
                     size_t *param_value_size_ret)
{
    if (!object_is(pipe, OBJECT_MEMORY) || pipe->type != CL_MEM_OBJECT_PIPE)
        return FAIL(NULL, CL_INVALID_MEM_OBJECT, "the handle is not a pipe");
    const struct info_request request = {pipe->context, param_value_size, param_value, param_value_size_ret};
    const struct pipe_head *head = (struct pipe_head *)pipe->data;
    switch (param_name) {
    case CL_PIPE_PACKET_SIZE:
        return INFO(&request, cl_uint, head->packet_size);
    case CL_PIPE_MAX_PACKETS:
        return INFO(&request, cl_uint, head->max_packets);
    case CL_PIPE_PROPERTIES:
        return info_bytes(&request, pipe->properties, pipe->properties_size);
    default:
        return info_unknown(&request, param_name);
    }
}
