/* Creates images. A descriptor is filled in step by step as the arguments are checked. */
#include "api/memory_checks.h"
#include "api/properties.h"
#include "devices/cpu/machine.h"
#include "devices/cpu/transfer.h"
#include "runtime/image_format.h"

static cl_int check_type(cl_context context, const cl_image_desc *desc)
{
    if (!desc || !image_coordinate_count(desc->image_type))
        return FAIL(context, CL_INVALID_IMAGE_DESCRIPTOR, "image_desc is NULL or names no type of image");
    if (desc->num_samples)
        return FAIL(context, CL_INVALID_IMAGE_DESCRIPTOR, "num_samples must be 0");
    return CL_SUCCESS;
}

static cl_int describe_format(cl_context context, const cl_image_format *format, cl_mem_object_type type,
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

static cl_int describe_side(cl_context context, const char *name, size_t length, size_t limit, uint32_t *side)
{
    if (!length || length > limit)
        return FAIL(context, CL_INVALID_IMAGE_SIZE, "the image's %s, %zu, is not between 1 and %zu", name,
                    length, limit);
    *side = length;
    return CL_SUCCESS;
}

static cl_int describe_sides(cl_context context, const cl_image_desc *desc, struct image_descriptor *image)
{
    cl_mem_object_type type = desc->image_type;
    bool is_array = image_type_is_array(type);
    unsigned dimensions = image_coordinate_count(type) - is_array;
    size_t limit = type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? DEVICE_MAX_IMAGE_BUFFER
                   : type == CL_MEM_OBJECT_IMAGE3D      ? DEVICE_MAX_IMAGE_3D
                                                        : DEVICE_MAX_IMAGE_2D;
    return FIRST_ERROR(
        describe_side(context, "width", desc->image_width, limit, &image->width),
        describe_side(context, "height", dimensions > 1 ? desc->image_height : 1, limit, &image->height),
        describe_side(context, "depth", dimensions > 2 ? desc->image_depth : 1, limit, &image->depth),
        describe_side(context, "array size", is_array ? desc->image_array_size : 1, DEVICE_MAX_IMAGE_ARRAY,
                      &image->array_size));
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

static cl_int describe_pitches(cl_context context, const cl_image_desc *desc, const void *host_pointer,
                               struct image_descriptor *image)
{
    size_t row_pitch = desc->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? 0 : desc->image_row_pitch;
    size_t slice_pitch = image_type_has_slices(desc->image_type) ? desc->image_slice_pitch : 0;
    if ((row_pitch || slice_pitch) && !host_pointer && !desc->mem_object)
        return FAIL(context, CL_INVALID_IMAGE_DESCRIPTOR, "pitches must be 0 when there is no host_ptr");
    if (!row_pitch && desc->mem_object && memory_is_image(desc->mem_object))
        row_pitch = desc->mem_object->image.row_pitch;
    return FIRST_ERROR(
        describe_pitch(context, "row", row_pitch, image->pixel.size, image->width, &image->row_pitch),
        describe_pitch(context, "slice", slice_pitch, image->row_pitch, image->height, &image->slice_pitch));
}

static cl_int describe_levels(cl_context context, const cl_image_desc *desc, const void *host_pointer,
                              struct image_descriptor *image)
{
    image->mip_levels = desc->num_mip_levels ?: 1;
    if (image->mip_levels == 1)
        return CL_SUCCESS;
    if (host_pointer || desc->mem_object)
        return FAIL(context, CL_INVALID_IMAGE_DESCRIPTOR,
                    "a mipmapped image takes no host_ptr or mem_object");
    unsigned possible = 32 - __builtin_clz(image->width | image->height | image->depth);
    if (image->mip_levels > possible)
        return FAIL(context, CL_INVALID_IMAGE_DESCRIPTOR, "an image of this size has at most %u mip levels",
                    possible);
    return CL_SUCCESS;
}

static size_t size_of_all_levels(struct image_descriptor level)
{
    size_t size = 0;
    for (unsigned i = 0; i < level.mip_levels; i++, image_shrink_to_next_level(&level))
        size += image_level_size(&level);
    return size;
}

static cl_int check_parent(cl_context context, const cl_image_desc *desc, cl_mem_flags *flags)
{
    cl_mem parent = desc->mem_object;
    bool needs_buffer = desc->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    if (!parent && !needs_buffer)
        return CL_SUCCESS;
    if (!object_is(parent, OBJECT_MEMORY) || parent->context != context)
        return FAIL(context, CL_INVALID_IMAGE_DESCRIPTOR,
                    "mem_object is not a memory object of this context");
    bool is_2d = desc->image_type == CL_MEM_OBJECT_IMAGE2D;
    if (parent->type == CL_MEM_OBJECT_BUFFER ? !needs_buffer && !is_2d
                                             : !is_2d || parent->type != desc->image_type)
        return FAIL(context, CL_INVALID_IMAGE_DESCRIPTOR,
                    "this type of image cannot be made from mem_object");
    if (parent->flags & ~*flags & WEFT_MEM_IMMUTABLE_EXT)
        return FAIL(context, CL_INVALID_VALUE, "an image of immutable memory must be immutable");
    return inherit_memory_flags(parent, flags);
}

static cl_int check_view(cl_mem parent, const struct image_descriptor *view)
{
    const struct image_descriptor *image = &parent->image;
    if (view->width != image->width || view->height != image->height || view->row_pitch != image->row_pitch ||
        image->mip_levels > 1)
        return FAIL(parent->context, CL_INVALID_IMAGE_DESCRIPTOR,
                    "image_desc does not match that of mem_object");
    if (!image_formats_share_pixels((cl_image_format){view->channel_order, view->channel_type},
                                    (cl_image_format){image->channel_order, image->channel_type}))
        return FAIL(parent->context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                    "the format does not suit mem_object's");
    return CL_SUCCESS;
}

static cl_int check_fits(cl_context context, cl_mem parent, const struct image_descriptor *image, size_t size)
{
    if (parent && memory_is_image(parent))
        return check_view(parent, image);
    if (size > (parent ? parent->size : machine()->max_allocation))
        return FAIL(context, CL_INVALID_IMAGE_SIZE, "the image's %zu bytes exceed %s", size,
                    parent ? "its buffer" : "CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    return CL_SUCCESS;
}

static void copy_initial_pixels(cl_mem memory, void *host_pointer)
{
    const struct image_descriptor *image = &memory->image;
    struct box target = {.data = memory->data,
                         .width = (size_t)image->width * image->pixel.size,
                         .height = image->height,
                         .depth = (size_t)image->depth * image->array_size,
                         .row_pitch = image->row_pitch,
                         .slice_pitch = image->slice_pitch};
    struct box source = target;
    source.data = host_pointer;
    transfer_copy(memory->context->devices[0]->cpus, &target, &source);
}

static cl_int create_described(cl_context context, cl_mem_flags flags, const cl_image_desc *desc,
                               struct image_descriptor image, void *host_pointer, cl_mem *created)
{
    const struct memory_request request = {.context = context,
                                           .type = desc->image_type,
                                           .flags = flags ?: CL_MEM_READ_WRITE,
                                           .size = size_of_all_levels(image),
                                           .data = flags & CL_MEM_USE_HOST_PTR ? host_pointer : NULL,
                                           .parent = desc->mem_object};
    cl_int status = FIRST_ERROR(check_fits(context, request.parent, &image, request.size),
                                memory_create(&request, created));
    if (status != CL_SUCCESS)
        return status;

    cl_mem memory = *created;
    image.data = (uint8_t *)memory->data;
    memory->image = image;
    memory->requested_mip_levels = desc->num_mip_levels;
    if (host_pointer && (flags & CL_MEM_COPY_HOST_PTR))
        copy_initial_pixels(memory, host_pointer);
    return CL_SUCCESS;
}

static cl_int create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *desc, void *host_pointer, cl_mem *created)
{
    struct image_descriptor image = {0};
    cl_mem_flags all_flags = flags;
    return FIRST_ERROR(check_context(context), check_memory_flags(context, flags), check_type(context, desc),
                       check_parent(context, desc, &all_flags),
                       check_host_pointer(context, desc->mem_object ? 0 : flags, host_pointer),
                       describe_format(context, format, desc->image_type, &image),
                       describe_sides(context, desc, &image),
                       describe_pitches(context, desc, host_pointer, &image),
                       describe_levels(context, desc, host_pointer, &image),
                       create_described(context, all_flags, desc, image, host_pointer, created));
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *image_format,
                                   const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret)
{
    struct given_properties given;
    cl_mem image = NULL;
    cl_int status = FIRST_ERROR(check_context(context),
                                keep_properties(context, CL_INVALID_PROPERTY, properties, NULL, 0, &given),
                                create_image(context, flags, image_format, image_desc, host_ptr, &image));
    if (image)
        image->properties = given;
    return result_or_null(image, status, errcode_ret);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                     const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret)
{
    return clCreateImageWithProperties(context, NULL, flags, image_format, image_desc, host_ptr, errcode_ret);
}

/* OpenCL 1.1 has no CL_INVALID_IMAGE_DESCRIPTOR. */
static cl_mem create_as_in_1_1(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                               const cl_image_desc *desc, void *host_pointer, cl_int *errcode_ret)
{
    cl_mem image = NULL;
    cl_int status = check_context(context);
    if (status == CL_SUCCESS && desc->image_depth == 1)
        status = FAIL(context, CL_INVALID_IMAGE_SIZE, "clCreateImage3D needs a depth of at least 2");
    status = FIRST_ERROR(status, create_image(context, flags, format, desc, host_pointer, &image));
    return result_or_null(image, status == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : status,
                          errcode_ret);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_row_pitch, void *host_ptr,
                       cl_int *errcode_ret)
{
    const cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                .image_width = image_width,
                                .image_height = image_height,
                                .image_row_pitch = image_row_pitch};
    return create_as_in_1_1(context, flags, image_format, &desc, host_ptr, errcode_ret);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_depth, size_t image_row_pitch,
                       size_t image_slice_pitch, void *host_ptr, cl_int *errcode_ret)
{
    const cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE3D,
                                .image_width = image_width,
                                .image_height = image_height,
                                .image_depth = image_depth,
                                .image_row_pitch = image_row_pitch,
                                .image_slice_pitch = image_slice_pitch};
    return create_as_in_1_1(context, flags, image_format, &desc, host_ptr, errcode_ret);
}
