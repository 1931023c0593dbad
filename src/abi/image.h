/* How images and samplers reach generated code. */
#pragma once
#include "abi/types.h"

/* An image argument: this struct lies in the launch record by value, and the kernel's handle is its
 * address. Every word after `data` may be specialized on. */
struct image_descriptor {
    ABI_GLOBAL uint8_t *data;
    uint64_t row_pitch, slice_pitch;
    uint32_t width, height, depth, array_size;
    uint32_t channel_order, channel_type; /* the CL_* values */
};

/* A sampler argument is a uint64_t of CLK_* bits, and the kernel's handle is that number. */
