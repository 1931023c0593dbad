/* Checks a format and a description, and turns them into the layout of an image. */
#pragma once
#include "api/handles.h"
#include "runtime/memory/memory.h"

/* In the order of cl_image_desc. */
enum image_side { SIDE_WIDTH, SIDE_HEIGHT, SIDE_DEPTH, SIDE_ARRAY_SIZE, SIDE_COUNT };

static inline size_t image_desc_side(const cl_image_desc *desc, enum image_side side)
{
    return (size_t[]){desc->image_width, desc->image_height, desc->image_depth, desc->image_array_size}[side];
}

/* The device's limit. 0 if images of this type have no such side. */
size_t image_side_limit(cl_mem_object_type type, enum image_side side);

/* What the address of the first pixel must be a multiple of. */
size_t image_base_alignment(size_t pixel_size);

/* These fill in `image` step by step, in this order. */
cl_int check_image_type(cl_context context, const cl_image_desc *desc);
cl_int describe_format(cl_context context, const cl_image_format *format, cl_mem_object_type type,
                       struct image_descriptor *image);
/* `has_contents`: the pixels come from host_ptr, mem_object or an external handle. */
cl_int describe_shape(cl_context context, const cl_image_desc *desc, bool has_contents,
                      struct image_descriptor *image);

/* Of all its mip levels. */
size_t image_size(struct image_descriptor image);
