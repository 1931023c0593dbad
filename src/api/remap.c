/* Copies a command-buffer for other queues. */
#include "api/builders.h"
#include "api/command_buffer.h"
#include "api/handles.h"
#include "runtime/commands/command_buffer.h"

static cl_int check_handles(cl_command_buffer_khr buffer, cl_uint count,
                            const cl_mutable_command_khr *handles, const cl_mutable_command_khr *copies)
{
    cl_int status = FIRST_ERROR(
        check_list(buffer->context, CL_INVALID_VALUE, "handles", count, (const void *)handles),
        check_list(buffer->context, CL_INVALID_VALUE, "handles_ret", count, (const void *)copies));
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++)
        if (!object_is(handles[i], OBJECT_MUTABLE_COMMAND) || handles[i]->buffer != buffer)
            status = FAIL(buffer->context, CL_INVALID_VALUE, "handle %u is no command of this buffer", i);
    return status;
}

/* A kernel is built again, since each device has its own executable. Other commands suit any device. */
static cl_int copy_step(cl_command_buffer_khr copy, struct step step)
{
    step.queue %= copy->queue_count;
    if (step.command->type != CL_COMMAND_NDRANGE_KERNEL)
        return command_buffer_append_shared(copy, step) ? CL_SUCCESS : FAIL_NO_MEMORY(copy->context);
    const struct weft_mutable_dispatch_config unchanged = {0};
    cl_int status = dispatch_update(step.command, copy->queues[step.queue], &unchanged, &step.command);
    if (status != CL_SUCCESS || command_buffer_append(copy, step, NULL))
        return status;
    command_destroy(step.command);
    return FAIL_NO_MEMORY(copy->context);
}

static cl_int copy_contents(cl_command_buffer_khr copy, cl_command_buffer_khr buffer)
{
    cl_int status = CL_SUCCESS;
    short_lock_take(&buffer->lock);
    copy->flags = buffer->flags;
    copy->asserts = buffer->asserts;
    copy->properties = buffer->properties;
    copy->is_finalized = buffer->is_finalized;
    copy->incomplete_count = buffer->incomplete_count;
    for (cl_uint i = 0; i < command_buffer_length(buffer) && status == CL_SUCCESS; i++)
        status = copy_step(copy, command_buffer_at(buffer, i));
    short_lock_release(&buffer->lock);
    return status;
}

/* Sets `copies` only if all could be made. */
static cl_int copy_handles(cl_command_buffer_khr copy, cl_uint count, const cl_mutable_command_khr *handles,
                           cl_mutable_command_khr *copies)
{
    for (cl_uint i = 0; i < count; i++) {
        cl_mutable_command_khr handle = command_buffer_add_handle(copy, handles[i]->index);
        if (!handle)
            return FAIL_NO_MEMORY(copy->context);
        handle->fields = handles[i]->fields;
        handle->properties = handles[i]->properties;
    }
    for (cl_mutable_command_khr newest = copy->handles; newest; newest = newest->next)
        copies[--count] = newest;
    return CL_SUCCESS;
}

cl_command_buffer_khr remap_command_buffer(cl_command_buffer_khr buffer, cl_bool is_automatic,
                                           cl_uint queue_count, const cl_command_queue *queues,
                                           cl_uint handle_count, const cl_mutable_command_khr *handles,
                                           cl_mutable_command_khr *copies, cl_int *errcode_ret)
{
    if (!object_is(buffer, OBJECT_COMMAND_BUFFER))
        return result_or_null(NULL, invalid_handle(OBJECT_COMMAND_BUFFER), errcode_ret);
    cl_int status = FIRST_ERROR(check_queues(buffer->context, queue_count, queues),
                                check_handles(buffer, handle_count, handles, copies));
    if (status == CL_SUCCESS && !is_automatic && queue_count != buffer->queue_count)
        status = FAIL(buffer->context, CL_INVALID_VALUE, "each of the %u queues needs one in its place",
                      buffer->queue_count);
    if (status != CL_SUCCESS)
        return result_or_null(NULL, status, errcode_ret);

    cl_command_buffer_khr copy = command_buffer_create(queue_count, queues);
    if (!copy)
        return result_or_null(NULL, FAIL_NO_MEMORY(buffer->context), errcode_ret);
    status = FIRST_ERROR(copy_contents(copy, buffer), copy_handles(copy, handle_count, handles, copies));
    if (status != CL_SUCCESS)
        object_release(&copy->object);
    return result_or_null(copy, status, errcode_ret);
}
