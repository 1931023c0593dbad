/* The image formats that Weft supports, and the layout of their pixels. */
#pragma once
#include "abi/image.h"
#include "weft/opencl.h"
#include <stdbool.h>

enum { MAX_PIXEL_SIZE = 16, MAX_IMAGE_FORMATS = 96 };

enum format_status { FORMAT_SUPPORTED, FORMAT_UNSUPPORTED, FORMAT_INVALID };

/* Sets `layout` only for a supported format. */
enum format_status image_format_layout(cl_image_format format, cl_mem_object_type image_type,
                                       struct pixel_layout *layout);

/* Returns how many formats there are. Each serves every kind of access. */
unsigned image_format_list(cl_mem_object_type image_type, cl_image_format formats[MAX_IMAGE_FORMATS]);

/* Whether an image in one format may be viewed in the other. */
bool image_formats_share_pixels(cl_image_format first, cl_image_format second);

/* Converts the `fill_color` of clEnqueueFillImage as the write_image functions do. */
void image_format_pack(const struct image_descriptor *image, const void *color, void *pixel);
