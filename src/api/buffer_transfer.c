/* Reads, writes, copies and fills buffers. */
#include "api/builders.h"
#include "api/memory_checks.h"
#include "api/places.h"

static cl_int submit_range(const struct submission *to, cl_map_flags access, cl_mem buffer, size_t offset,
                           size_t size, const void *pointer)
{
    cl_command_type type = access == CL_MAP_READ ? CL_COMMAND_READ_BUFFER : CL_COMMAND_WRITE_BUFFER;
    struct place object, host;
    return FIRST_ERROR(submission_check(to),
                       place_in_buffer(to->queue->context, buffer, offset, size, &object),
                       place_at_pointer(to->queue->context, pointer, size, &host),
                       submit_host_transfer(to, type, access, &object, &host));
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, blocking_read, num_events_in_wait_list, event_wait_list, event);
    return submit_range(&to, CL_MAP_READ, buffer, offset, size, ptr);
}

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                            size_t offset, size_t size, const void *ptr, cl_uint num_events_in_wait_list,
                            const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, blocking_write, num_events_in_wait_list, event_wait_list, event);
    return submit_range(&to, CL_MAP_WRITE, buffer, offset, size, ptr);
}

static cl_int submit_rectangle(const struct submission *to, cl_map_flags access, cl_mem buffer,
                               struct rectangle in_buffer, const void *pointer, struct rectangle in_host)
{
    cl_command_type type = access == CL_MAP_READ ? CL_COMMAND_READ_BUFFER_RECT : CL_COMMAND_WRITE_BUFFER_RECT;
    struct place object, host;
    return FIRST_ERROR(submission_check(to),
                       rectangle_in_buffer(to->queue->context, buffer, in_buffer, &object),
                       rectangle_at_pointer(to->queue->context, pointer, in_host, &host),
                       submit_host_transfer(to, type, access, &object, &host));
}

cl_int clEnqueueReadBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                               const size_t *buffer_origin, const size_t *host_origin, const size_t *region,
                               size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void *ptr, cl_uint num_events_in_wait_list,
                               const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, blocking_read, num_events_in_wait_list, event_wait_list, event);
    const struct rectangle in_buffer = {buffer_origin, region, buffer_row_pitch, buffer_slice_pitch};
    const struct rectangle in_host = {host_origin, region, host_row_pitch, host_slice_pitch};
    return submit_rectangle(&to, CL_MAP_READ, buffer, in_buffer, ptr, in_host);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                                const size_t *buffer_origin, const size_t *host_origin, const size_t *region,
                                size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                                size_t host_slice_pitch, const void *ptr, cl_uint num_events_in_wait_list,
                                const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, blocking_write, num_events_in_wait_list, event_wait_list, event);
    const struct rectangle in_buffer = {buffer_origin, region, buffer_row_pitch, buffer_slice_pitch};
    const struct rectangle in_host = {host_origin, region, host_row_pitch, host_slice_pitch};
    return submit_rectangle(&to, CL_MAP_WRITE, buffer, in_buffer, ptr, in_host);
}

cl_int submit_copy_buffer(const struct submission *to, cl_mem source, cl_mem target, size_t source_offset,
                          size_t target_offset, size_t size)
{
    struct place from, into;
    return FIRST_ERROR(submission_check(to),
                       place_in_buffer(to->queue->context, source, source_offset, size, &from),
                       place_in_buffer(to->queue->context, target, target_offset, size, &into),
                       submit_copy(to, CL_COMMAND_COPY_BUFFER, &into, &from));
}

cl_int clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                           size_t src_offset, size_t dst_offset, size_t size, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    return submit_copy_buffer(&to, src_buffer, dst_buffer, src_offset, dst_offset, size);
}

static cl_int check_shared_pitches(const struct place *first, const struct place *second)
{
    if (first->memory == second->memory &&
        (first->box.row_pitch != second->box.row_pitch || first->box.slice_pitch != second->box.slice_pitch))
        return FAIL(first->memory->context, CL_INVALID_VALUE,
                    "a copy within one buffer cannot change a pitch");
    return CL_SUCCESS;
}

cl_int submit_copy_buffer_rect(const struct submission *to, cl_mem source, cl_mem target,
                               const size_t *source_origin, const size_t *target_origin, const size_t *region,
                               size_t source_row_pitch, size_t source_slice_pitch, size_t target_row_pitch,
                               size_t target_slice_pitch)
{
    const struct rectangle in_source = {source_origin, region, source_row_pitch, source_slice_pitch};
    const struct rectangle in_target = {target_origin, region, target_row_pitch, target_slice_pitch};
    struct place from, into;
    return FIRST_ERROR(
        submission_check(to), rectangle_in_buffer(to->queue->context, source, in_source, &from),
        rectangle_in_buffer(to->queue->context, target, in_target, &into), check_shared_pitches(&from, &into),
        submit_copy(to, CL_COMMAND_COPY_BUFFER_RECT, &into, &from));
}

cl_int clEnqueueCopyBufferRect(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                               const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                               size_t src_row_pitch, size_t src_slice_pitch, size_t dst_row_pitch,
                               size_t dst_slice_pitch, cl_uint num_events_in_wait_list,
                               const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    return submit_copy_buffer_rect(&to, src_buffer, dst_buffer, src_origin, dst_origin, region, src_row_pitch,
                                   src_slice_pitch, dst_row_pitch, dst_slice_pitch);
}

cl_int submit_fill_buffer(const struct submission *to, cl_mem buffer, const void *pattern,
                          size_t pattern_size, size_t offset, size_t size)
{
    struct place place;
    return FIRST_ERROR(submission_check(to),
                       place_in_buffer(to->queue->context, buffer, offset, size, &place),
                       check_fill_pattern(to->queue->context, pattern, pattern_size, offset, size),
                       submit_fill(to, CL_COMMAND_FILL_BUFFER, &place, pattern, pattern_size));
}

cl_int clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    return submit_fill_buffer(&to, buffer, pattern, pattern_size, offset, size);
}
