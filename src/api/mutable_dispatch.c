/* Updating and querying the kernels of a command-buffer. */
#include "api/builders.h"
#include "api/command_buffer.h"
#include "api/handles.h"
#include "runtime/commands/command_buffer.h"

static struct command *command_of(cl_mutable_command_khr handle)
{
    return command_buffer_at(handle->buffer, handle->index).command;
}

static cl_mutable_dispatch_fields_khr fields_of(const struct weft_mutable_dispatch_config *config)
{
    return (config->global_work_offset ? CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR : 0) |
           (config->global_work_size ? CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR : 0) |
           (config->local_work_size ? CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR : 0) |
           (config->num_args || config->num_svm_args ? CL_MUTABLE_DISPATCH_ARGUMENTS_KHR : 0) |
           (config->num_exec_infos ? CL_MUTABLE_DISPATCH_EXEC_INFO_KHR : 0);
}

static cl_int check_config(cl_command_buffer_khr buffer, cl_uint type,
                           const struct weft_mutable_dispatch_config *config)
{
    cl_context context = buffer->context;
    if (type != WEFT_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR || !config)
        return FAIL(context, CL_INVALID_VALUE, "an update is NULL or of an unknown type");
    cl_mutable_command_khr handle = config->command;
    if (!object_is(handle, OBJECT_MUTABLE_COMMAND) || handle->buffer != buffer)
        return FAIL(context, CL_INVALID_MUTABLE_COMMAND_KHR, "an update names no command of this buffer");
    if (config->work_dim && config->work_dim != dispatch_shape(command_of(handle)).work_dim)
        return FAIL(context, CL_INVALID_OPERATION, "the number of dimensions cannot change");
    if (fields_of(config) & ~handle->fields)
        return FAIL(context, CL_INVALID_OPERATION,
                    "an update changes a field that was not recorded as updatable");

    return FIRST_ERROR(
        check_list(context, CL_INVALID_VALUE, "arg_list", config->num_args, config->arg_list),
        check_list(context, CL_INVALID_VALUE, "arg_svm_list", config->num_svm_args, config->arg_svm_list),
        check_list(context, CL_INVALID_VALUE, "exec_info_list", config->num_exec_infos,
                   config->exec_info_list));
}

static cl_int check_update(cl_command_buffer_khr buffer, cl_uint count, const cl_uint *types,
                           const void **configs)
{
    cl_context context = buffer->context;
    if (!buffer->is_finalized)
        return FAIL(context, CL_INVALID_OPERATION, "the command-buffer is not finalized");
    if (!(buffer->flags & CL_COMMAND_BUFFER_MUTABLE_KHR))
        return FAIL(context, CL_INVALID_OPERATION, "the command-buffer was not made mutable");
    cl_int status = FIRST_ERROR(check_list(context, CL_INVALID_VALUE, "the list of types", count, types),
                                check_list(context, CL_INVALID_VALUE, "the list of updates", count, configs));
    for (cl_uint i = 0; i < count && status == CL_SUCCESS; i++)
        status = check_config(buffer, types[i], configs[i]);
    return status;
}

/* Builds the command as this update leaves it, on top of any earlier update in the same call. */
static cl_int stage(const struct weft_mutable_dispatch_config *config)
{
    cl_mutable_command_khr handle = config->command;
    struct command *earlier = handle->staged, *updated;
    cl_int status = dispatch_update(earlier ? earlier : command_of(handle), handle->queue, config, &updated);
    if (status != CL_SUCCESS)
        return status;
    handle->staged = updated;
    if (earlier)
        command_destroy(earlier);
    return CL_SUCCESS;
}

static void settle(cl_command_buffer_khr buffer, cl_mutable_command_khr handle, bool is_accepted)
{
    struct command *staged = handle->staged;
    handle->staged = NULL;
    if (staged && is_accepted) {
        buffer->incomplete_count -= dispatch_is_complete(staged) - dispatch_is_complete(command_of(handle));
        command_buffer_replace(buffer, handle->index, staged);
    } else if (staged) {
        command_destroy(staged);
    }
}

/* Makes all of the updates or none. */
static cl_int update(cl_command_buffer_khr buffer, cl_uint count,
                     const struct weft_mutable_dispatch_config **configs)
{
    cl_int status = command_buffer_detach(buffer) ? CL_SUCCESS : FAIL_NO_MEMORY(buffer->context);
    for (cl_uint i = 0; i < count && status == CL_SUCCESS; i++)
        status = stage(configs[i]);
    for (cl_uint i = 0; i < count; i++)
        settle(buffer, configs[i]->command, status == CL_SUCCESS);
    return status;
}

cl_int update_mutable_commands(cl_command_buffer_khr buffer, cl_uint count, const cl_uint *types,
                               const void **configs)
{
    if (!object_is(buffer, OBJECT_COMMAND_BUFFER))
        return invalid_handle(OBJECT_COMMAND_BUFFER);
    short_lock_take(&buffer->lock);
    cl_int status = FIRST_ERROR(check_update(buffer, count, types, configs),
                                update(buffer, count, (const struct weft_mutable_dispatch_config **)configs));
    short_lock_release(&buffer->lock);
    return status;
}

cl_int get_mutable_command_info(cl_mutable_command_khr handle, cl_uint name, size_t size, void *value,
                                size_t *size_ret)
{
    if (!object_is(handle, OBJECT_MUTABLE_COMMAND))
        return invalid_handle(OBJECT_MUTABLE_COMMAND);
    cl_command_buffer_khr buffer = handle->buffer;
    short_lock_take(&buffer->lock);
    struct dispatch_shape shape = dispatch_shape(command_of(handle));
    short_lock_release(&buffer->lock);

    const struct info_request *request = &(struct info_request){buffer->context, size, value, size_ret};
    size_t sizes_bytes = shape.work_dim * sizeof(size_t);
    switch (name) {
    case CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR:
        return INFO(request, cl_command_queue, handle->queue);
    case CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR:
        return INFO(request, cl_command_buffer_khr, buffer);
    case CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR:
        return INFO(request, cl_command_type, CL_COMMAND_NDRANGE_KERNEL);
    case WEFT_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR:
        return info_bytes(request, handle->properties.list, handle->properties.size);
    case CL_MUTABLE_DISPATCH_KERNEL_KHR:
        return INFO(request, cl_kernel, shape.kernel);
    case CL_MUTABLE_DISPATCH_DIMENSIONS_KHR:
        return INFO(request, cl_uint, shape.work_dim);
    case CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR:
        return info_bytes(request, shape.offset, sizes_bytes);
    case CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR:
        return info_bytes(request, shape.global_size, sizes_bytes);
    case CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR:
        return info_bytes(request, shape.local_size, sizes_bytes);
    default:
        return info_unknown(request, name);
    }
}
