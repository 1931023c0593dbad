/* The clCommand*KHR functions. Each has its command checked and built by the code that enqueues that kind,
 * and appends it. A sync-point is a command's position, counted from 1. */
#include "api/builders.h"
#include "api/command_buffer.h"
#include "api/handles.h"
#include "api/properties.h"
#include "runtime/commands/command_buffer.h"

/* One call. The buffer is locked from when `buffer` is set. */
struct recorder {
    cl_command_buffer_khr buffer;
    cl_uint queue; /* an index into the buffer's */
    struct recording built;
    struct submission to;
};

static cl_int check_recordable(cl_command_buffer_khr buffer, cl_uint sync_count,
                               const cl_sync_point_khr *sync_list)
{
    cl_context context = buffer->context;
    if (buffer->is_finalized)
        return FAIL(context, CL_INVALID_OPERATION, "the command-buffer is finalized");
    cl_int status = check_list(context, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR, "the list of sync-points",
                               sync_count, sync_list);
    for (cl_uint i = 0; status == CL_SUCCESS && i < sync_count; i++)
        if (sync_list[i] - 1 >= command_buffer_length(buffer))
            status = FAIL(context, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
                          "%u is no sync-point of this command-buffer", sync_list[i]);
    return status;
}

static cl_int find_queue(cl_command_buffer_khr buffer, cl_command_queue queue, cl_uint *index)
{
    if (!queue && buffer->queue_count == 1)
        return CL_SUCCESS;
    for (*index = 0; *index < buffer->queue_count; ++*index)
        if (buffer->queues[*index] == queue)
            return CL_SUCCESS;
    if (object_is(queue, OBJECT_QUEUE) && queue->context != buffer->context)
        return FAIL(buffer->context, CL_INVALID_CONTEXT, "the queue belongs to another context");
    return FAIL(buffer->context, CL_INVALID_COMMAND_QUEUE,
                "the command must name one of the command-buffer's queues");
}

/* Only a kernel has properties and a handle, so record_ndrange passes neither. */
static cl_int begin(struct recorder *recorder, RECORD_INTO, cl_uint sync_count,
                    const cl_sync_point_khr *sync_list, const cl_mutable_command_khr *handle)
{
    *recorder = (struct recorder){0};
    if (!object_is(buffer, OBJECT_COMMAND_BUFFER))
        return invalid_handle(OBJECT_COMMAND_BUFFER);
    cl_context context = buffer->context;
    cl_int status = find_queue(buffer, queue, &recorder->queue);
    if (status != CL_SUCCESS)
        return status;
    if (properties && *properties)
        return FAIL(context, CL_INVALID_VALUE, "only a kernel command has properties");
    if (handle)
        return FAIL(context, CL_INVALID_VALUE, "only a kernel command has a mutable handle");

    short_lock_take(&buffer->lock);
    recorder->buffer = buffer;
    recorder->to =
        (struct submission){.queue = buffer->queues[recorder->queue], .recording = &recorder->built};
    return check_recordable(buffer, sync_count, sync_list);
}

static cl_int append(struct recorder *recorder, cl_sync_point_khr *sync_point, cl_mutable_command_khr *handle)
{
    if (!command_buffer_append(recorder->buffer, (struct step){recorder->built.command, recorder->queue},
                               handle))
        return FAIL_NO_MEMORY(recorder->to.queue->context);
    recorder->built.command = NULL;
    if (sync_point)
        *sync_point = command_buffer_length(recorder->buffer);
    return CL_SUCCESS;
}

static cl_int unlock(struct recorder *recorder, cl_int status)
{
    if (recorder->buffer)
        short_lock_release(&recorder->buffer->lock);
    if (recorder->built.command)
        command_destroy(recorder->built.command);
    return status;
}

static cl_int end(struct recorder *recorder, cl_int status, cl_sync_point_khr *sync_point)
{
    return unlock(recorder, status == CL_SUCCESS ? append(recorder, sync_point, NULL) : status);
}

cl_int record_barrier(RECORD_INTO, RECORD_AFTER)
{
    struct recorder recorder;
    cl_int status = FIRST_ERROR(begin(&recorder, buffer, queue, properties, sync_count, sync_list, handle),
                                submit(&recorder.to, command_create_empty(CL_COMMAND_BARRIER)));
    return end(&recorder, status, sync_point);
}

cl_int record_copy_buffer(RECORD_INTO, cl_mem source, cl_mem target, size_t source_offset,
                          size_t target_offset, size_t size, RECORD_AFTER)
{
    struct recorder recorder;
    cl_int status =
        FIRST_ERROR(begin(&recorder, buffer, queue, properties, sync_count, sync_list, handle),
                    submit_copy_buffer(&recorder.to, source, target, source_offset, target_offset, size));
    return end(&recorder, status, sync_point);
}

cl_int record_copy_buffer_rect(RECORD_INTO, cl_mem source, cl_mem target, const size_t *source_origin,
                               const size_t *target_origin, const size_t *region, size_t source_row_pitch,
                               size_t source_slice_pitch, size_t target_row_pitch, size_t target_slice_pitch,
                               RECORD_AFTER)
{
    struct recorder recorder;
    cl_int status = FIRST_ERROR(
        begin(&recorder, buffer, queue, properties, sync_count, sync_list, handle),
        submit_copy_buffer_rect(&recorder.to, source, target, source_origin, target_origin, region,
                                source_row_pitch, source_slice_pitch, target_row_pitch, target_slice_pitch));
    return end(&recorder, status, sync_point);
}

cl_int record_copy_buffer_to_image(RECORD_INTO, cl_mem source, cl_mem image, size_t offset,
                                   const size_t *origin, const size_t *region, RECORD_AFTER)
{
    struct recorder recorder;
    cl_int status =
        FIRST_ERROR(begin(&recorder, buffer, queue, properties, sync_count, sync_list, handle),
                    submit_copy_buffer_to_image(&recorder.to, source, image, offset, origin, region));
    return end(&recorder, status, sync_point);
}

cl_int record_copy_image(RECORD_INTO, cl_mem source, cl_mem target, const size_t *source_origin,
                         const size_t *target_origin, const size_t *region, RECORD_AFTER)
{
    struct recorder recorder;
    cl_int status =
        FIRST_ERROR(begin(&recorder, buffer, queue, properties, sync_count, sync_list, handle),
                    submit_copy_image(&recorder.to, source, target, source_origin, target_origin, region));
    return end(&recorder, status, sync_point);
}

cl_int record_copy_image_to_buffer(RECORD_INTO, cl_mem image, cl_mem target, const size_t *origin,
                                   const size_t *region, size_t offset, RECORD_AFTER)
{
    struct recorder recorder;
    cl_int status =
        FIRST_ERROR(begin(&recorder, buffer, queue, properties, sync_count, sync_list, handle),
                    submit_copy_image_to_buffer(&recorder.to, image, target, origin, region, offset));
    return end(&recorder, status, sync_point);
}

cl_int record_fill_buffer(RECORD_INTO, cl_mem target, const void *pattern, size_t pattern_size, size_t offset,
                          size_t size, RECORD_AFTER)
{
    struct recorder recorder;
    cl_int status =
        FIRST_ERROR(begin(&recorder, buffer, queue, properties, sync_count, sync_list, handle),
                    submit_fill_buffer(&recorder.to, target, pattern, pattern_size, offset, size));
    return end(&recorder, status, sync_point);
}

cl_int record_fill_image(RECORD_INTO, cl_mem image, const void *color, const size_t *origin,
                         const size_t *region, RECORD_AFTER)
{
    struct recorder recorder;
    cl_int status = FIRST_ERROR(begin(&recorder, buffer, queue, properties, sync_count, sync_list, handle),
                                submit_fill_image(&recorder.to, image, color, origin, region));
    return end(&recorder, status, sync_point);
}

cl_int record_svm_copy(RECORD_INTO, void *target, const void *source, size_t size, RECORD_AFTER)
{
    struct recorder recorder;
    cl_int status = FIRST_ERROR(begin(&recorder, buffer, queue, properties, sync_count, sync_list, handle),
                                submit_svm_copy(&recorder.to, target, source, size));
    return end(&recorder, status, sync_point);
}

cl_int record_svm_fill(RECORD_INTO, void *target, const void *pattern, size_t pattern_size, size_t size,
                       RECORD_AFTER)
{
    struct recorder recorder;
    cl_int status = FIRST_ERROR(begin(&recorder, buffer, queue, properties, sync_count, sync_list, handle),
                                submit_svm_fill(&recorder.to, target, pattern, pattern_size, size));
    return end(&recorder, status, sync_point);
}

/* ---- Kernels ---- */

enum { FIELDS, ASSERTS, PROPERTY_COUNT };

static cl_int check_dispatch_properties(cl_command_buffer_khr buffer,
                                        const struct property known[PROPERTY_COUNT], const size_t *local_size)
{
    cl_context context = buffer->context;
    if (known[FIELDS].value & ~DEVICE_MUTABLE_FIELDS)
        return FAIL(context, CL_INVALID_VALUE, "the updatable fields have unknown bits");
    if (known[ASSERTS].value & ~WEFT_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR)
        return FAIL(context, CL_INVALID_VALUE, "the assertions have unknown bits");
    if ((known[ASSERTS].value || buffer->asserts) && !local_size)
        return FAIL(context, CL_INVALID_VALUE, "an assertion about the number of groups needs a local size");
    return CL_SUCCESS;
}

static cl_int append_dispatch(struct recorder *recorder, cl_mutable_dispatch_fields_khr fields,
                              const struct given_properties *given, cl_sync_point_khr *sync_point,
                              cl_mutable_command_khr *handle)
{
    cl_command_buffer_khr buffer = recorder->buffer;
    bool is_complete = dispatch_is_complete(recorder->built.command);
    if (!is_complete &&
        !(buffer->flags & CL_COMMAND_BUFFER_MUTABLE_KHR && fields & CL_MUTABLE_DISPATCH_ARGUMENTS_KHR))
        return FAIL(buffer->context, CL_INVALID_KERNEL_ARGS,
                    "an argument of the kernel is not set, and this command's cannot be updated");
    cl_int status = append(recorder, sync_point, handle);
    if (status != CL_SUCCESS)
        return status;
    buffer->incomplete_count += !is_complete;
    if (handle) {
        (*handle)->fields = fields;
        (*handle)->properties = *given;
    }
    return CL_SUCCESS;
}

cl_int record_ndrange(RECORD_INTO, cl_kernel kernel, cl_uint work_dim, const size_t *offset,
                      const size_t *global_size, const size_t *local_size, RECORD_AFTER)
{
    struct property known[] = {
        [FIELDS] = {.name = CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, .value = DEVICE_MUTABLE_FIELDS},
        [ASSERTS] = {.name = WEFT_MUTABLE_DISPATCH_ASSERTS_KHR}};
    struct given_properties given;
    struct recorder recorder;
    cl_int status = FIRST_ERROR(
        begin(&recorder, buffer, queue, NULL, sync_count, sync_list, NULL),
        keep_properties(buffer->context, CL_INVALID_VALUE, properties, known, PROPERTY_COUNT, &given),
        check_dispatch_properties(buffer, known, local_size),
        submit_ndrange(&recorder.to, kernel, work_dim, offset, global_size, local_size),
        append_dispatch(&recorder, known[FIELDS].value, &given, sync_point, handle));
    return unlock(&recorder, status);
}
