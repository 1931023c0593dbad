/* Turns the arguments that name one side of a transfer into a place. Sums and products of the
 * application's numbers saturate, so that none can wrap back into bounds. */
#include "api/places.h"
#include "api/memory_checks.h"

/* a * b + c, or SIZE_MAX. */
static size_t multiply_add(size_t a, size_t b, size_t c)
{
    size_t result;
    return __builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result) ? SIZE_MAX
                                                                                               : result;
}

static size_t offset_in(const struct box *box, size_t x, size_t y, size_t z)
{
    return multiply_add(z, box->slice_pitch, multiply_add(y, box->row_pitch, x));
}

static size_t bytes_spanned(const struct box *box)
{
    return offset_in(box, box->width, box->height - 1, box->depth - 1);
}

static bool fits(size_t offset, size_t size, size_t limit)
{
    return offset <= limit && size <= limit - offset;
}

static cl_int check_address_range(cl_context context, const void *pointer, size_t offset, size_t size)
{
    if (!fits(offset, size, PTRDIFF_MAX))
        return FAIL(context, CL_INVALID_VALUE, "the region is larger than the address space");
    return check_not_null(context, pointer, "the pointer");
}

cl_int place_in_buffer(cl_context context, cl_mem buffer, size_t offset, size_t size, struct place *place)
{
    cl_int status = check_buffer(context, buffer);
    if (status != CL_SUCCESS)
        return status;
    if (!fits(offset, size, buffer->size))
        return FAIL(context, CL_INVALID_VALUE, "%zu bytes at offset %zu do not lie within the buffer's %zu",
                    size, offset, buffer->size);
    *place = (struct place){.box = box_of_bytes(buffer->data + offset, size), .memory = buffer};
    return CL_SUCCESS;
}

cl_int place_at_pointer(cl_context context, const void *pointer, size_t size, struct place *place)
{
    *place = (struct place){.box = box_of_bytes(pointer, size)};
    return check_address_range(context, pointer, 0, size);
}

cl_int reshape_like(cl_context context, const struct box *shape, size_t row_pitch, size_t slice_pitch,
                    struct box *box)
{
    row_pitch = row_pitch ?: shape->width;
    size_t slice_size = multiply_add(row_pitch, shape->height, 0);
    slice_pitch = slice_pitch ?: slice_size;
    if (row_pitch < shape->width)
        return FAIL(context, CL_INVALID_VALUE, "the row pitch, %zu, is less than a row's %zu bytes",
                    row_pitch, shape->width);
    if (slice_pitch < slice_size)
        return FAIL(context, CL_INVALID_VALUE, "the slice pitch, %zu, is less than a slice's %zu bytes",
                    slice_pitch, slice_size);
    *box = (struct box){box->data, shape->width, shape->height, shape->depth, row_pitch, slice_pitch};
    return check_address_range(context, box, 0, bytes_spanned(box));
}

static cl_int check_origin_and_region(cl_context context, const size_t *origin, const size_t *region)
{
    if (region && (!region[0] || !region[1] || !region[2]))
        return FAIL(context, CL_INVALID_VALUE, "an element of the region is 0");
    return FIRST_ERROR(check_not_null(context, origin, "the origin"),
                       check_not_null(context, region, "the region"));
}

/* Sets all of `box` but its data, which start `offset` bytes in. */
static cl_int measure_rectangle(cl_context context, struct rectangle rectangle, struct box *box,
                                size_t *offset)
{
    const size_t *origin = rectangle.origin, *region = rectangle.region;
    *box = (struct box){0};
    cl_int status =
        FIRST_ERROR(check_origin_and_region(context, origin, region),
                    reshape_like(context, &(struct box){NULL, region[0], region[1], region[2], 0, 0},
                                 rectangle.row_pitch, rectangle.slice_pitch, box));
    if (status != CL_SUCCESS)
        return status;
    if (box->slice_pitch % box->row_pitch)
        return FAIL(context, CL_INVALID_VALUE, "the slice pitch is not a multiple of the row pitch");
    *offset = offset_in(box, origin[0], origin[1], origin[2]);
    return CL_SUCCESS;
}

cl_int rectangle_in_buffer(cl_context context, cl_mem buffer, struct rectangle rectangle, struct place *place)
{
    struct box box;
    size_t offset = 0;
    cl_int status =
        FIRST_ERROR(check_buffer(context, buffer), measure_rectangle(context, rectangle, &box, &offset),
                    place_in_buffer(context, buffer, offset, bytes_spanned(&box), place));
    if (status != CL_SUCCESS)
        return status;
    box.data = place->box.data;
    place->box = box;
    return CL_SUCCESS;
}

cl_int rectangle_at_pointer(cl_context context, const void *pointer, struct rectangle rectangle,
                            struct place *place)
{
    size_t offset = 0;
    cl_int status = FIRST_ERROR(measure_rectangle(context, rectangle, &place->box, &offset),
                                check_address_range(context, pointer, offset, bytes_spanned(&place->box)));
    if (status != CL_SUCCESS)
        return status;
    place->box.data = (char *)pointer + offset;
    *place = (struct place){.box = place->box};
    return CL_SUCCESS;
}

/* In a mipmapped image, the level follows the coordinates in an origin, and `start` gets 0 there. */
static cl_int find_level(cl_mem image, const size_t *origin, size_t start[3], struct image_descriptor *level)
{
    unsigned level_index = image_coordinate_count(image->type);
    size_t wanted = image->image.mip_levels > 1 ? origin[level_index] : 0;
    if (wanted >= image->image.mip_levels)
        return FAIL(image->context, CL_INVALID_MIP_LEVEL, "the image has no mip level %zu", wanted);
    for (unsigned i = 0; i < 3; i++)
        start[i] = wanted && i == level_index ? 0 : origin[i];
    *level = image_level(image->image, wanted);
    return CL_SUCCESS;
}

cl_int place_in_image(cl_context context, cl_mem image, const size_t *origin, const size_t *region,
                      struct place *place)
{
    struct image_descriptor level;
    size_t start[3];
    cl_int status = FIRST_ERROR(check_image(context, image), check_origin_and_region(context, origin, region),
                                find_level(image, origin, start, &level));
    if (status != CL_SUCCESS)
        return status;

    unsigned y = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 2 : 1, z = 3 - y;
    if (!fits(start[0], region[0], level.width) || !fits(start[y], region[y], level.height) ||
        !fits(start[z], region[z], (size_t)level.depth * level.array_size))
        return FAIL(context, CL_INVALID_VALUE,
                    "%zux%zux%zu pixels at (%zu, %zu, %zu) do not lie within the image", region[0], region[1],
                    region[2], start[0], start[1], start[2]);

    struct box box = {
        NULL, region[0] * level.pixel.size, region[y], region[z], level.row_pitch, level.slice_pitch};
    box.data = (char *)level.data + offset_in(&box, start[0] * level.pixel.size, start[y], start[z]);
    *place = (struct place){.box = box, .memory = image};
    return CL_SUCCESS;
}

cl_int submit_copy(const struct submission *to, cl_command_type type, const struct place *target,
                   const struct place *source)
{
    if (boxes_overlap(&target->box, &source->box))
        return FAIL(to->queue->context, CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
    return FIRST_ERROR(check_mutable(target->memory), submit(to, copy_command_create(type, target, source)));
}

cl_int submit_fill(const struct submission *to, cl_command_type type, const struct place *target,
                   const void *pattern, size_t pattern_size)
{
    return FIRST_ERROR(check_mutable(target->memory),
                       submit(to, fill_command_create(type, target, pattern, pattern_size)));
}

cl_int submit_host_transfer(const struct submission *to, cl_command_type type, cl_map_flags access,
                            const struct place *object, const struct place *host)
{
    bool reads = access == CL_MAP_READ;
    return FIRST_ERROR(check_host_access(object->memory, access),
                       submit(to, copy_command_create(type, reads ? host : object, reads ? object : host)));
}
