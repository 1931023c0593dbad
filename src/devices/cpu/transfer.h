/* Copies and fills boxes of bytes, on the pool when that pays. */
#pragma once
#include "devices/cpu/pool.h"
#include <stdbool.h>
#include <stddef.h>

enum { MAX_PATTERN_SIZE = 128 };

/* Slices of rows of bytes. Rows ascend in memory and do not overlap. */
struct box {
    char *data;
    size_t width, height, depth;
    size_t row_pitch, slice_pitch;
};

static inline struct box box_of_bytes(const void *data, size_t size)
{
    return (struct box){(char *)data, size, 1, 1, size, size};
}

static inline size_t box_volume(const struct box *box)
{
    return box->width * box->height * box->depth;
}

static inline char *box_end(const struct box *box)
{
    return box->data + (box->depth - 1) * box->slice_pitch + (box->height - 1) * box->row_pitch + box->width;
}

/* Takes constant time if the pitches are equal, or if one box is a single row. */
bool boxes_overlap(const struct box *first, const struct box *second);

/* The boxes have one size, and either are the same or do not overlap. */
void transfer_copy(struct cpu_share cpus, const struct box *target, const struct box *source);

/* `pattern_size` is a power of two up to MAX_PATTERN_SIZE that divides the box's width. */
void transfer_fill(struct cpu_share cpus, const struct box *target, const void *pattern, size_t pattern_size);
