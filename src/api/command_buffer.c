/* Making, finalizing, enqueueing and querying command-buffers. */
#include "api/command_buffer.h"
#include "api/handles.h"
#include "api/info.h"
#include "api/properties.h"
#include "api/submit.h"
#include "runtime/commands/command_buffer.h"
#include "runtime/commands/spanning.h"
#include "util/settings.h"

enum { FLAGS, ASSERTS, PROPERTY_COUNT };

cl_int check_queues(cl_context context, cl_uint count, const cl_command_queue *queues)
{
    if (!count || !queues)
        return FAIL(context, CL_INVALID_VALUE, "a command-buffer needs at least one queue");
    for (cl_uint i = 0; i < count; i++) {
        cl_int status = check_host_queue(queues[i]);
        if (status != CL_SUCCESS)
            return status;
        context = context ? context : queues[i]->context;
        if (queues[i]->context != context)
            return FAIL(context, CL_INVALID_CONTEXT, "queue %u belongs to another context", i);
    }
    return CL_SUCCESS;
}

static cl_int check_properties(cl_context context, const cl_properties *list,
                               struct property known[PROPERTY_COUNT], struct given_properties *given)
{
    cl_int status = keep_properties(context, CL_INVALID_VALUE, list, known, PROPERTY_COUNT, given);
    if (status != CL_SUCCESS)
        return status;
    if (known[FLAGS].value & ~(CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR | CL_COMMAND_BUFFER_MUTABLE_KHR |
                               WEFT_COMMAND_BUFFER_DEVICE_SIDE_SYNC_KHR))
        return FAIL(context, CL_INVALID_VALUE, "the command-buffer flags have unknown bits");
    if (known[ASSERTS].value & ~WEFT_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR)
        return FAIL(context, CL_INVALID_VALUE, "the assertions have unknown bits");
    return CL_SUCCESS;
}

cl_command_buffer_khr create_command_buffer(cl_uint queue_count, const cl_command_queue *queues,
                                            const cl_properties *properties, cl_int *errcode_ret)
{
    struct property known[] = {[FLAGS] = {.name = CL_COMMAND_BUFFER_FLAGS_KHR},
                               [ASSERTS] = {.name = WEFT_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR}};
    struct given_properties given;
    cl_int status = FIRST_ERROR(check_queues(NULL, queue_count, queues),
                                check_properties(queues[0]->context, properties, known, &given));
    if (status != CL_SUCCESS)
        return result_or_null(NULL, status, errcode_ret);

    cl_command_buffer_khr buffer = command_buffer_create(queue_count, queues);
    if (!buffer)
        return result_or_null(NULL, FAIL_NO_MEMORY(queues[0]->context), errcode_ret);
    buffer->flags = known[FLAGS].value;
    buffer->asserts = known[ASSERTS].value;
    buffer->properties = given;
    return result_or_null(buffer, CL_SUCCESS, errcode_ret);
}

cl_int retain_command_buffer(cl_command_buffer_khr buffer)
{
    return retain_handle(buffer, OBJECT_COMMAND_BUFFER);
}

cl_int release_command_buffer(cl_command_buffer_khr buffer)
{
    return release_handle(buffer, OBJECT_COMMAND_BUFFER);
}

cl_int finalize_command_buffer(cl_command_buffer_khr buffer)
{
    if (!object_is(buffer, OBJECT_COMMAND_BUFFER))
        return invalid_handle(OBJECT_COMMAND_BUFFER);
    short_lock_take(&buffer->lock);
    bool was_finalized = buffer->is_finalized;
    buffer->is_finalized = true;
    short_lock_release(&buffer->lock);
    if (was_finalized)
        return FAIL(buffer->context, CL_INVALID_OPERATION, "the command-buffer is already finalized");
    return CL_SUCCESS;
}

static cl_int check_substitutes(cl_command_buffer_khr buffer, cl_uint count, const cl_command_queue *queues)
{
    if (count != buffer->queue_count)
        return FAIL(buffer->context, CL_INVALID_VALUE, "the command-buffer has %u queues, not %u",
                    buffer->queue_count, count);
    cl_int status = check_queues(buffer->context, count, queues);
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++)
        if (queues[i]->device != buffer->queues[i]->device)
            status = FAIL(buffer->context, CL_INVALID_DEVICE,
                          "queue %u is not of the device that was recorded for", i);
    return status;
}

cl_int enqueue_command_buffer(cl_uint queue_count, cl_command_queue *queues, cl_command_buffer_khr buffer,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    if (!object_is(buffer, OBJECT_COMMAND_BUFFER))
        return invalid_handle(OBJECT_COMMAND_BUFFER);
    cl_int status = queue_count || queues ? check_substitutes(buffer, queue_count, queues) : CL_SUCCESS;
    if (status != CL_SUCCESS)
        return status;
    const cl_command_queue *targets = queues ? queues : buffer->queues;
    struct submission to = submission(targets[0], false, wait_count, wait_list, event);
    status = submission_check(&to);
    if (status != CL_SUCCESS)
        return status;

    short_lock_take(&buffer->lock);
    const char *obstacle = !buffer->is_finalized      ? "is not finalized"
                           : buffer->incomplete_count ? "has a kernel whose arguments are not all set"
                                                      : NULL;
    struct command *replay = obstacle ? NULL : command_buffer_replay(buffer);
    short_lock_release(&buffer->lock);
    if (obstacle)
        return FAIL(to.queue->context, CL_INVALID_OPERATION, "the command-buffer %s", obstacle);
    if (!replay || buffer->queue_count == 1)
        return submit(&to, replay);
    return enqueue_across(buffer->queue_count, targets, replay, wait_count, wait_list, event);
}

static cl_command_buffer_state_khr state_of(cl_command_buffer_khr buffer)
{
    if (buffer->replays && settings()->command_buffer_pending)
        return WEFT_COMMAND_BUFFER_STATE_PENDING_KHR;
    short_lock_take(&buffer->lock);
    cl_command_buffer_state_khr state = !buffer->is_finalized      ? CL_COMMAND_BUFFER_STATE_RECORDING_KHR
                                        : buffer->incomplete_count ? WEFT_COMMAND_BUFFER_STATE_FINALIZED_KHR
                                                                   : CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR;
    short_lock_release(&buffer->lock);
    return state;
}

cl_int get_command_buffer_info(cl_command_buffer_khr buffer, cl_uint name, size_t size, void *value,
                               size_t *size_ret)
{
    if (!object_is(buffer, OBJECT_COMMAND_BUFFER))
        return invalid_handle(OBJECT_COMMAND_BUFFER);
    const struct info_request *request = &(struct info_request){buffer->context, size, value, size_ret};
    switch (name) {
    case CL_COMMAND_BUFFER_NUM_QUEUES_KHR:
        return INFO(request, cl_uint, buffer->queue_count);
    case CL_COMMAND_BUFFER_QUEUES_KHR:
        return info_bytes(request, (const void *)buffer->queues,
                          buffer->queue_count * sizeof *buffer->queues);
    case WEFT_COMMAND_BUFFER_CONTEXT_KHR:
        return INFO(request, cl_context, buffer->context);
    case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR:
        return INFO(request, cl_uint, object_references(&buffer->object));
    case CL_COMMAND_BUFFER_STATE_KHR:
        return INFO(request, cl_command_buffer_state_khr, state_of(buffer));
    case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:
        return info_bytes(request, buffer->properties.list, buffer->properties.size);
    default:
        return info_unknown(request, name);
    }
}
