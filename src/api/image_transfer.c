/* Reads, writes, copies and fills images. */
#include "api/builders.h"
#include "api/memory_checks.h"
#include "api/places.h"
#include "runtime/memory/image_format.h"

static cl_int check_slice_pitch(cl_mem image, size_t slice_pitch)
{
    if (slice_pitch && !image_type_has_slices(image->type))
        return FAIL(image->context, CL_INVALID_VALUE, "the slice pitch of a 1D or 2D image must be 0");
    return CL_SUCCESS;
}

/* The rectangle's origin is in the image, and its pitches are the host's. */
static cl_int submit_pixels(const struct submission *to, cl_map_flags access, cl_mem image,
                            struct rectangle rectangle, const void *pointer)
{
    cl_command_type type = access == CL_MAP_READ ? CL_COMMAND_READ_IMAGE : CL_COMMAND_WRITE_IMAGE;
    struct place object, host;
    return FIRST_ERROR(
        submission_check(to),
        place_in_image(to->queue->context, image, rectangle.origin, rectangle.region, &object),
        check_slice_pitch(image, rectangle.slice_pitch), place_at_pointer(image->context, pointer, 0, &host),
        reshape_like(image->context, &object.box, rectangle.row_pitch, rectangle.slice_pitch, &host.box),
        submit_host_transfer(to, type, access, &object, &host));
}

cl_int clEnqueueReadImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_read,
                          const size_t *origin, const size_t *region, size_t row_pitch, size_t slice_pitch,
                          void *ptr, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                          cl_event *event)
{
    const struct submission to =
        submission(command_queue, blocking_read, num_events_in_wait_list, event_wait_list, event);
    return submit_pixels(&to, CL_MAP_READ, image, (struct rectangle){origin, region, row_pitch, slice_pitch},
                         ptr);
}

cl_int clEnqueueWriteImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_write,
                           const size_t *origin, const size_t *region, size_t input_row_pitch,
                           size_t input_slice_pitch, const void *ptr, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, blocking_write, num_events_in_wait_list, event_wait_list, event);
    const struct rectangle rectangle = {origin, region, input_row_pitch, input_slice_pitch};
    return submit_pixels(&to, CL_MAP_WRITE, image, rectangle, ptr);
}

static cl_int check_same_format(cl_mem first, cl_mem second)
{
    if (first->image.channel_order != second->image.channel_order ||
        first->image.channel_type != second->image.channel_type)
        return FAIL(first->context, CL_IMAGE_FORMAT_MISMATCH, "the two images differ in format");
    return CL_SUCCESS;
}

/* In a copy, the layers of a 1D array correspond to the rows of another image. */
static struct place *with_layers_as_rows(struct place *place)
{
    const struct box box = place->box;
    if (place->memory->type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        place->box =
            (struct box){box.data, box.width, box.depth, 1, box.slice_pitch, box.slice_pitch * box.depth};
    return place;
}

cl_int submit_copy_image(const struct submission *to, cl_mem source, cl_mem target,
                         const size_t *source_origin, const size_t *target_origin, const size_t *region)
{
    struct place from, into;
    return FIRST_ERROR(
        submission_check(to), place_in_image(to->queue->context, source, source_origin, region, &from),
        place_in_image(to->queue->context, target, target_origin, region, &into),
        check_same_format(source, target),
        submit_copy(to, CL_COMMAND_COPY_IMAGE, with_layers_as_rows(&into), with_layers_as_rows(&from)));
}

cl_int clEnqueueCopyImage(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_image,
                          const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                          cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    return submit_copy_image(&to, src_image, dst_image, src_origin, dst_origin, region);
}

/* Where the pixels of a place in an image lie in a buffer, with no gaps. */
static cl_int place_packed(const struct place *pixels, cl_mem buffer, size_t offset, struct place *bytes)
{
    cl_mem image = pixels->memory;
    if (image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER && image->parent == buffer)
        return FAIL(image->context, CL_INVALID_MEM_OBJECT, "the image was made from this very buffer");
    return FIRST_ERROR(place_in_buffer(image->context, buffer, offset, box_volume(&pixels->box), bytes),
                       reshape_like(image->context, &pixels->box, 0, 0, &bytes->box));
}

cl_int submit_copy_buffer_to_image(const struct submission *to, cl_mem buffer, cl_mem image, size_t offset,
                                   const size_t *origin, const size_t *region)
{
    struct place pixels, bytes;
    return FIRST_ERROR(submission_check(to),
                       place_in_image(to->queue->context, image, origin, region, &pixels),
                       place_packed(&pixels, buffer, offset, &bytes),
                       submit_copy(to, CL_COMMAND_COPY_BUFFER_TO_IMAGE, &pixels, &bytes));
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_image,
                                  size_t src_offset, const size_t *dst_origin, const size_t *region,
                                  cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                  cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    return submit_copy_buffer_to_image(&to, src_buffer, dst_image, src_offset, dst_origin, region);
}

cl_int submit_copy_image_to_buffer(const struct submission *to, cl_mem image, cl_mem buffer,
                                   const size_t *origin, const size_t *region, size_t offset)
{
    struct place pixels, bytes;
    return FIRST_ERROR(submission_check(to),
                       place_in_image(to->queue->context, image, origin, region, &pixels),
                       place_packed(&pixels, buffer, offset, &bytes),
                       submit_copy(to, CL_COMMAND_COPY_IMAGE_TO_BUFFER, &bytes, &pixels));
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_buffer,
                                  const size_t *src_origin, const size_t *region, size_t dst_offset,
                                  cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                  cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    return submit_copy_image_to_buffer(&to, src_image, dst_buffer, src_origin, region, dst_offset);
}

cl_int submit_fill_image(const struct submission *to, cl_mem image, const void *color, const size_t *origin,
                         const size_t *region)
{
    struct place place;
    cl_int status =
        FIRST_ERROR(submission_check(to), place_in_image(to->queue->context, image, origin, region, &place),
                    check_not_null(image->context, color, "the fill color"));
    if (status != CL_SUCCESS)
        return status;
    char pixel[MAX_PIXEL_SIZE];
    image_format_pack(&image->image, color, pixel);
    return submit_fill(to, CL_COMMAND_FILL_IMAGE, &place, pixel, image->image.pixel.size);
}

cl_int clEnqueueFillImage(cl_command_queue command_queue, cl_mem image, const void *fill_color,
                          const size_t *origin, const size_t *region, cl_uint num_events_in_wait_list,
                          const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    return submit_fill_image(&to, image, fill_color, origin, region);
}
