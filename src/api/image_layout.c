/* The rules for an image's format, sides, pitches and mip levels. */
#include "api/image_layout.h"
#include "devices/cpu/machine.h"
#include "runtime/memory/image_format.h"

size_t image_side_limit(cl_mem_object_type type, enum image_side side)
{
    bool is_array = image_type_is_array(type);
    if (side == SIDE_ARRAY_SIZE)
        return is_array ? DEVICE_MAX_IMAGE_ARRAY : 0;
    if (side >= image_coordinate_count(type) - is_array)
        return 0;
    return type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? DEVICE_MAX_IMAGE_BUFFER
           : type == CL_MEM_OBJECT_IMAGE3D      ? DEVICE_MAX_IMAGE_3D
                                                : DEVICE_MAX_IMAGE_2D;
}

/* Kernels take a small pixel from the aligned word around it, so it must not straddle two. */
size_t image_base_alignment(size_t pixel_size)
{
    return pixel_size < sizeof(uint32_t) ? pixel_size : 1;
}

cl_int check_image_type(cl_context context, const cl_image_desc *desc)
{
    if (!desc || !image_coordinate_count(desc->image_type))
        return FAIL(context, CL_INVALID_IMAGE_DESCRIPTOR, "image_desc is NULL or names no type of image");
    if (desc->num_samples)
        return FAIL(context, CL_INVALID_IMAGE_DESCRIPTOR, "num_samples must be 0");
    return CL_SUCCESS;
}

cl_int describe_format(cl_context context, const cl_image_format *format, cl_mem_object_type type,
                       struct image_descriptor *image)
{
    if (!format)
        return FAIL(context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format is NULL");
    image->channel_order = format->image_channel_order;
    image->channel_type = format->image_channel_data_type;
    enum format_status status = image_format_layout(*format, type, &image->pixel);
    if (status == FORMAT_INVALID)
        return FAIL(context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                    "channel order 0x%x with type 0x%x is no format", image->channel_order,
                    image->channel_type);
    if (status == FORMAT_UNSUPPORTED)
        return FAIL(context, CL_IMAGE_FORMAT_NOT_SUPPORTED,
                    "channel order 0x%x is not supported for this image", image->channel_order);
    return CL_SUCCESS;
}

static cl_int describe_sides(cl_context context, const cl_image_desc *desc, struct image_descriptor *image)
{
    static const char *const names[] = {"width", "height", "depth", "array size"};
    uint32_t *sides[] = {&image->width, &image->height, &image->depth, &image->array_size};
    for (enum image_side side = 0; side < SIDE_COUNT; side++) {
        size_t limit = image_side_limit(desc->image_type, side), length = image_desc_side(desc, side);
        if (limit && (!length || length > limit))
            return FAIL(context, CL_INVALID_IMAGE_SIZE, "the image's %s, %zu, is not between 1 and %zu",
                        names[side], length, limit);
        *sides[side] = limit ? length : 1;
    }
    return CL_SUCCESS;
}

static cl_int describe_pitch(cl_context context, const char *name, size_t given, size_t unit, size_t count,
                             uint64_t *pitch)
{
    *pitch = given ?: unit * count;
    if (*pitch < unit * count || *pitch % unit)
        return FAIL(context, CL_INVALID_IMAGE_DESCRIPTOR,
                    "the %s pitch, %zu, is not a multiple of %zu and at least %zu", name, given, unit,
                    unit * count);
    if (*pitch > machine()->max_allocation)
        return FAIL(context, CL_INVALID_IMAGE_SIZE, "the %s pitch is larger than any allocation can be",
                    name);
    return CL_SUCCESS;
}

static cl_int describe_pitches(cl_context context, const cl_image_desc *desc, bool has_contents,
                               struct image_descriptor *image)
{
    size_t row_pitch = desc->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? 0 : desc->image_row_pitch;
    size_t slice_pitch = image_type_has_slices(desc->image_type) ? desc->image_slice_pitch : 0;
    if ((row_pitch || slice_pitch) && !has_contents)
        return FAIL(context, CL_INVALID_IMAGE_DESCRIPTOR, "pitches must be 0 when there is no host_ptr");
    if (desc->mem_object && !memory_is_image(desc->mem_object) &&
        (row_pitch | slice_pitch) % image->pixel.size)
        return FAIL(context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                    "the pitches in a buffer must be multiples of a pixel's %u bytes", image->pixel.size);
    if (!row_pitch && desc->mem_object && memory_is_image(desc->mem_object))
        row_pitch = desc->mem_object->image.row_pitch;
    return FIRST_ERROR(
        describe_pitch(context, "row", row_pitch, image->pixel.size, image->width, &image->row_pitch),
        describe_pitch(context, "slice", slice_pitch, image->row_pitch, image->height, &image->slice_pitch));
}

static cl_int describe_levels(cl_context context, const cl_image_desc *desc, bool has_contents,
                              struct image_descriptor *image)
{
    image->mip_levels = desc->num_mip_levels ?: 1;
    if (image->mip_levels == 1)
        return CL_SUCCESS;
    if (has_contents)
        return FAIL(context, CL_INVALID_IMAGE_DESCRIPTOR,
                    "a mipmapped image takes no host_ptr, mem_object or external handle");
    unsigned possible = 32 - __builtin_clz(image->width | image->height | image->depth);
    if (image->mip_levels > possible)
        return FAIL(context, CL_INVALID_IMAGE_DESCRIPTOR, "an image of this size has at most %u mip levels",
                    possible);
    return CL_SUCCESS;
}

cl_int describe_shape(cl_context context, const cl_image_desc *desc, bool has_contents,
                      struct image_descriptor *image)
{
    return FIRST_ERROR(describe_sides(context, desc, image),
                       describe_pitches(context, desc, has_contents, image),
                       describe_levels(context, desc, has_contents, image));
}

size_t image_size(struct image_descriptor image)
{
    size_t size = 0;
    for (unsigned i = 0; i < image.mip_levels; i++, image_shrink_to_next_level(&image))
        size += image_level_size(&image);
    return size;
}
