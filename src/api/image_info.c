/* Queries about images and their formats. */
#include "api/info.h"
#include "api/memory_checks.h"
#include "runtime/memory/image_format.h"
#include <string.h>

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type image_type,
                                  cl_uint num_entries, cl_image_format *image_formats,
                                  cl_uint *num_image_formats)
{
    cl_int status =
        FIRST_ERROR(check_context(context),
                    check_memory_flags(context, flags & ~(cl_mem_flags)CL_MEM_KERNEL_READ_AND_WRITE));
    if (status != CL_SUCCESS)
        return status;
    if (!image_coordinate_count(image_type))
        return FAIL(context, CL_INVALID_VALUE, "0x%x is no type of image", image_type);
    if (image_formats && !num_entries)
        return FAIL(context, CL_INVALID_VALUE, "image_formats is given, but num_entries is 0");

    cl_image_format formats[MAX_IMAGE_FORMATS];
    unsigned count = image_format_list(image_type, formats);
    if (image_formats)
        memcpy(image_formats, formats, min_u64(count, num_entries) * sizeof *formats);
    if (num_image_formats)
        *num_image_formats = count;
    return CL_SUCCESS;
}

cl_int clGetImageInfo(cl_mem image, cl_image_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    cl_int status = check_image(NULL, image);
    if (status != CL_SUCCESS)
        return status;
    const struct info_request request = {image->context, param_value_size, param_value, param_value_size_ret};
    const struct image_descriptor *layout = &image->image;
    bool is_array = image_type_is_array(image->type);
    unsigned dimensions = image_coordinate_count(image->type) - is_array;
    switch (param_name) {
    case CL_IMAGE_FORMAT:
        return INFO(&request, cl_image_format, {layout->channel_order, layout->channel_type});
    case CL_IMAGE_ELEMENT_SIZE:
        return INFO(&request, size_t, layout->pixel.size);
    case CL_IMAGE_ROW_PITCH:
        return INFO(&request, size_t, layout->row_pitch);
    case CL_IMAGE_SLICE_PITCH:
        return INFO(&request, size_t, image_type_has_slices(image->type) ? layout->slice_pitch : 0);
    case CL_IMAGE_WIDTH:
        return INFO(&request, size_t, layout->width);
    case CL_IMAGE_HEIGHT:
        return INFO(&request, size_t, dimensions > 1 ? layout->height : 0);
    case CL_IMAGE_DEPTH:
        return INFO(&request, size_t, dimensions > 2 ? layout->depth : 0);
    case CL_IMAGE_ARRAY_SIZE:
        return INFO(&request, size_t, is_array ? layout->array_size : 0);
    case CL_IMAGE_BUFFER:
        return INFO(&request, cl_mem,
                    image->parent && !memory_is_image(image->parent) ? image->parent : NULL);
    case CL_IMAGE_NUM_MIP_LEVELS:
        return INFO(&request, cl_uint, image->requested_mip_levels);
    case CL_IMAGE_NUM_SAMPLES:
        return INFO(&request, cl_uint, 0);
    default:
        return info_unknown(&request, param_name);
    }
}
