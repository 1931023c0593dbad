/* cl_ext_image_requirements_info. What a query leaves open is taken at its most demanding. */
#include "api/image_layout.h"
#include "api/memory_checks.h"
#include "api/memory_properties.h"
#include "devices/cpu/machine.h"
#include "runtime/memory/image_format.h"

/* Whether an image with these sides keeps within the pitches of `desc` and the largest allocation. */
static bool can_exist(const cl_image_desc *desc, size_t pixel_size, const size_t sides[SIDE_COUNT])
{
    const size_t limit = machine()->max_allocation;
    struct image_descriptor image = {.pixel.size = pixel_size,
                                     .mip_levels = min_u64(desc->num_mip_levels ?: 1, 32),
                                     .width = sides[SIDE_WIDTH],
                                     .height = sides[SIDE_HEIGHT],
                                     .depth = sides[SIDE_DEPTH],
                                     .array_size = sides[SIDE_ARRAY_SIZE]};
    image.row_pitch = desc->image_row_pitch ?: image.width * pixel_size;
    image.slice_pitch = desc->image_slice_pitch ?: image.row_pitch * image.height;
    return image.row_pitch >= image.width * pixel_size && image.row_pitch <= limit &&
           image.slice_pitch >= image.row_pitch * image.height && image.slice_pitch <= limit &&
           image_size(image) <= limit;
}

/* A side that is left open can be no longer than the pitches allow. */
static void fit_open_sides(const cl_image_desc *desc, size_t pixel_size, size_t sides[SIDE_COUNT])
{
    size_t rows = desc->image_height ? sides[SIDE_HEIGHT] : 1;
    size_t row_limit = desc->image_row_pitch ?: desc->image_slice_pitch / rows;
    if (!desc->image_width && row_limit)
        sides[SIDE_WIDTH] = min_u64(sides[SIDE_WIDTH], row_limit / pixel_size ?: 1);
    size_t row_pitch = desc->image_row_pitch ?: sides[SIDE_WIDTH] * pixel_size;
    if (!desc->image_height && desc->image_slice_pitch)
        sides[SIDE_HEIGHT] = min_u64(sides[SIDE_HEIGHT], desc->image_slice_pitch / row_pitch ?: 1);
}

static size_t longest_side(const cl_image_desc *desc, cl_mem_object_type type, size_t pixel_size,
                           enum image_side wanted)
{
    cl_image_desc typed = *desc;
    if (!image_type_has_slices(type))
        typed.image_slice_pitch = 0;
    size_t sides[SIDE_COUNT];
    for (enum image_side side = 0; side < SIDE_COUNT; side++) {
        size_t limit = image_side_limit(type, side) ?: 1;
        sides[side] = min_u64(image_desc_side(desc, side) ?: limit, limit);
    }
    sides[wanted] = 1;
    fit_open_sides(&typed, pixel_size, sides);
    size_t longest = 0, too_long = image_side_limit(type, wanted) + 1;
    while (too_long - longest > 1) {
        sides[wanted] = (longest + too_long) / 2;
        if (can_exist(&typed, pixel_size, sides))
            longest = sides[wanted];
        else
            too_long = sides[wanted];
    }
    return longest;
}

/* This call has no CL_INVALID_IMAGE_SIZE. */
static cl_int check_desc(cl_context context, const cl_image_desc *desc, struct image_descriptor *image)
{
    cl_image_desc shape = *desc;
    shape.mem_object = NULL;
    bool has_pitches = shape.image_row_pitch || shape.image_slice_pitch;
    cl_int status =
        FIRST_ERROR(check_image_type(context, desc), describe_shape(context, &shape, has_pitches, image));
    return status == CL_INVALID_IMAGE_SIZE ? CL_INVALID_IMAGE_DESCRIPTOR : status;
}

/* Checks the smallest image that `desc` allows. One open side is made long enough for the mip levels. */
static cl_int check_open_desc(cl_context context, cl_image_desc desc, cl_mem_object_type type,
                              enum image_side wanted, struct image_descriptor image)
{
    size_t *sides[] = {&desc.image_width, &desc.image_height, &desc.image_depth, &desc.image_array_size};
    size_t length = 1ULL << (min_u64(desc.num_mip_levels ?: 1, 32) - 1);
    desc.image_type = type;
    *sides[wanted] = 0;
    for (enum image_side side = 0; side < SIDE_COUNT; side++)
        if (!*sides[side]) {
            *sides[side] = min_u64(length, image_side_limit(type, side));
            length = 1;
        }
    return check_desc(context, &desc, &image);
}

/* Here the type and the sides of `desc` may be 0. The first type that has the side is the roomiest. */
static cl_int answer_longest_side(const struct info_request *request, const cl_image_desc *desc,
                                  bool has_format, struct image_descriptor image, enum image_side wanted)
{
    size_t longest = SIZE_MAX, pixel_size = has_format ? image.pixel.size : MAX_PIXEL_SIZE;
    for (cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D; type <= CL_MEM_OBJECT_IMAGE1D_BUFFER; type++) {
        if ((desc->image_type && type != desc->image_type) || !image_side_limit(type, wanted))
            continue;
        cl_int status =
            longest == SIZE_MAX ? check_open_desc(request->context, *desc, type, wanted, image) : CL_SUCCESS;
        if (status != CL_SUCCESS)
            return status;
        longest = min_u64(longest, longest_side(desc, type, pixel_size, wanted));
    }
    if (longest == SIZE_MAX)
        return FAIL(request->context, CL_INVALID_IMAGE_DESCRIPTOR,
                    "image_desc names no type of image that has this side");
    return INFO(request, cl_uint, longest);
}

/* Without a format, `image` has pixels of one byte, which suit any pitch. */
static cl_int answer_layout(const struct info_request *request, cl_image_requirements_info_ext name,
                            bool has_format, const cl_image_desc *desc, struct image_descriptor image)
{
    cl_int status = desc ? check_desc(request->context, desc, &image) : CL_SUCCESS;
    if (status != CL_SUCCESS)
        return status;
    switch (name) {
    case CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT:
        return INFO(request, size_t, image_base_alignment(has_format ? image.pixel.size : sizeof(uint16_t)));
    case CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT:
    case CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT:
        return INFO(request, size_t, has_format ? image.pixel.size : MAX_PIXEL_SIZE);
    case CL_IMAGE_REQUIREMENTS_SIZE_EXT:
        if (!has_format || !desc)
            return FAIL(request->context, CL_INVALID_VALUE, "a size needs both image_format and image_desc");
        return INFO(request, size_t, image_size(image));
    default:
        return info_unknown(request, name);
    }
}

/* Nor has it CL_IMAGE_FORMAT_NOT_SUPPORTED. */
static cl_int check_format(cl_context context, const cl_image_format *format, const cl_image_desc *desc,
                           struct image_descriptor *image)
{
    bool has_type = desc && image_coordinate_count(desc->image_type);
    cl_int status =
        describe_format(context, format, has_type ? desc->image_type : CL_MEM_OBJECT_IMAGE2D, image);
    return status == CL_SUCCESS ? CL_SUCCESS : CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
}

cl_int clGetImageRequirementsInfoEXT(cl_context context, const cl_mem_properties *properties,
                                     cl_mem_flags flags, const cl_image_format *format,
                                     const cl_image_desc *desc, cl_image_requirements_info_ext name,
                                     size_t size, void *value, size_t *size_ret)
{
    struct image_descriptor image = {.pixel.size = 1};
    cl_int status =
        FIRST_ERROR(check_context(context),
                    read_memory_properties(context, properties, false, &(struct memory_properties){0}),
                    check_memory_flags(context, flags & ~(cl_mem_flags)CL_MEM_KERNEL_READ_AND_WRITE),
                    format ? check_format(context, format, desc, &image) : CL_SUCCESS);
    if (status != CL_SUCCESS)
        return status;
    const struct info_request request = {context, size, value, size_ret};
    cl_uint side = name - CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT; /* the names are in the order of the sides */
    if (side >= SIDE_COUNT)
        return answer_layout(&request, name, format, desc, image);
    return answer_longest_side(&request, desc ?: &(cl_image_desc){0}, format, image, side);
}
