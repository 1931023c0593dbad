/* Creates images. */
#include "api/image_layout.h"
#include "api/memory_checks.h"
#include "api/memory_properties.h"
#include "devices/cpu/machine.h"
#include "devices/cpu/transfer.h"
#include "runtime/memory/image_format.h"

static cl_int check_parent(cl_context context, const cl_image_desc *desc, bool is_imported,
                           cl_mem_flags *flags)
{
    cl_mem parent = desc->mem_object;
    if (!parent && desc->image_type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return CL_SUCCESS;
    if (!object_is(parent, OBJECT_MEMORY) || parent->context != context)
        return FAIL(context, CL_INVALID_IMAGE_DESCRIPTOR,
                    "mem_object is not a memory object of this context");
    if (is_imported)
        return FAIL(context, CL_INVALID_IMAGE_DESCRIPTOR, "an imported image takes no mem_object");
    if (parent->type != CL_MEM_OBJECT_BUFFER &&
        (parent->type != CL_MEM_OBJECT_IMAGE2D || desc->image_type != CL_MEM_OBJECT_IMAGE2D))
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

static cl_int check_fits(const struct memory_request *request, const struct image_descriptor *image)
{
    cl_mem parent = request->parent;
    if (parent && memory_is_image(parent))
        return check_view(parent, image);
    size_t alignment = image_base_alignment(image->pixel.size);
    if ((uintptr_t)(parent ? parent->data : request->data) % alignment)
        return FAIL(request->context, parent ? CL_INVALID_IMAGE_FORMAT_DESCRIPTOR : CL_INVALID_HOST_PTR,
                    "pixels of this format must be aligned to %zu bytes", alignment);
    if (request->size > (parent ? parent->size : machine()->max_allocation))
        return FAIL(request->context, CL_INVALID_IMAGE_SIZE, "the image's %zu bytes exceed %s", request->size,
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

static cl_int create_described(cl_context context, const struct memory_properties *properties,
                               cl_mem_flags flags, const cl_image_desc *desc, struct image_descriptor image,
                               void *host_pointer, cl_mem *created)
{
    const struct memory_request request = {.context = context,
                                           .type = desc->image_type,
                                           .flags = flags ?: CL_MEM_READ_WRITE,
                                           .size = image_size(image),
                                           .data = flags & CL_MEM_USE_HOST_PTR ? host_pointer : NULL,
                                           .parent = desc->mem_object};
    cl_int status =
        FIRST_ERROR(check_fits(&request, &image), create_with_properties(request, properties, created));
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

static cl_int create_image(cl_context context, const cl_mem_properties *list, cl_mem_flags flags,
                           const cl_image_format *format, const cl_image_desc *desc, void *host_pointer,
                           cl_mem *created)
{
    struct memory_properties properties;
    struct image_descriptor image = {0};
    cl_mem_flags all_flags = flags;
    return FIRST_ERROR(
        check_context(context), read_memory_properties(context, list, false, &properties),
        check_memory_flags(context, flags), check_image_type(context, desc),
        check_parent(context, desc, properties.handle_type, &all_flags),
        check_contents(context, &properties, desc->mem_object ? 0 : flags, host_pointer),
        describe_format(context, format, desc->image_type, &image),
        describe_shape(context, desc, host_pointer || desc->mem_object || properties.handle_type, &image),
        create_described(context, &properties, all_flags, desc, image, host_pointer, created));
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *image_format,
                                   const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret)
{
    cl_mem image = NULL;
    cl_int status = create_image(context, properties, flags, image_format, image_desc, host_ptr, &image);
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
    status = FIRST_ERROR(status, create_image(context, NULL, flags, format, desc, host_pointer, &image));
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
