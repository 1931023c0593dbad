/* How images and samplers reach generated code. */
#pragma once
#include "abi/types.h"

/* What the bits of a channel mean. */
enum channel_encoding {
    ENCODING_UNORM,
    ENCODING_SRGB, /* unorm, with the sRGB curve on every channel but alpha */
    ENCODING_UNSIGNED,
    ENCODING_HALF,
    ENCODING_FLOAT,
    ENCODING_SNORM, /* the encodings from here on are two's complement */
    ENCODING_SIGNED,
};

/* Where the channels of a pixel lie. Builtins work from this alone and know no format by name.
 * `offsets` and `widths` count bits, one byte each for red (lowest), green, blue and alpha. A missing
 * channel has width 0, and none crosses a 32-bit word. */
struct pixel_layout {
    uint32_t size; /* 1, 2, 4, 8 or 16 bytes */
    uint32_t encoding;
    uint32_t offsets, widths;
};

/* An image argument: this struct lies in the launch record by value, and the kernel's handle is its
 * address. Every word after `data` may be specialized on. */
struct image_descriptor {
    ABI_GLOBAL uint8_t *data;

    uint32_t channel_order, channel_type; /* the CL_* values */
    struct pixel_layout pixel;
    uint32_t mip_levels; /* at least 1. Levels follow each other with no padding anywhere */
    uint32_t reserved;

    uint32_t width, height, depth, array_size; /* 1 where the image's type has no such dimension */
    uint64_t row_pitch, slice_pitch;           /* the layers of an array are slices */
};

static inline uint64_t image_level_size(const struct image_descriptor *image)
{
    return image->slice_pitch * image->depth * image->array_size;
}

/* Gives a mip level the sides and pitches of the next. */
static inline void image_shrink_to_next_level(struct image_descriptor *image)
{
    image->width = image->width > 1 ? image->width / 2 : 1;
    image->height = image->height > 1 ? image->height / 2 : 1;
    image->depth = image->depth > 1 ? image->depth / 2 : 1;
    image->row_pitch = (uint64_t)image->width * image->pixel.size;
    image->slice_pitch = image->row_pitch * image->height;
}

static inline struct image_descriptor image_level(struct image_descriptor image, uint32_t level)
{
    for (; level; level--) {
        image.data += image_level_size(&image);
        image_shrink_to_next_level(&image);
    }
    return image;
}

/* A sampler argument is a uint64_t of these bits, and the kernel's handle is that number. They are the
 * CLK_* values of OpenCL C, which has no name for the last. */
enum {
    SAMPLER_NORMALIZED = 1,
    SAMPLER_ADDRESS_MASK = 14,
    SAMPLER_ADDRESS_NONE = 0,
    SAMPLER_ADDRESS_CLAMP_TO_EDGE = 2,
    SAMPLER_ADDRESS_CLAMP = 4,
    SAMPLER_ADDRESS_REPEAT = 6,
    SAMPLER_ADDRESS_MIRRORED_REPEAT = 8,
    SAMPLER_NEAREST = 16,
    SAMPLER_LINEAR = 32,
    SAMPLER_MIP_LINEAR = 64,
};

/* The bounds on the level of detail follow as multiples of 1/SAMPLER_LOD_UNIT, 16 bits each. The upper
 * one is inverted, so that a sampler made in a kernel, where both are 0, has no bounds. */
enum { SAMPLER_LOD_MIN_SHIFT = 32, SAMPLER_LOD_MAX_SHIFT = 48, SAMPLER_LOD_UNIT = 2048 };
