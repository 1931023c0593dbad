/* A sampler. It never changes, so a kernel argument is a copy of `bits` and holds nothing. */
#pragma once
#include "runtime/core/context.h"

enum { SAMPLER_MAX_PROPERTIES = 13 };

struct sampler_settings {
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter, mip_filter;
    float lod_min, lod_max;
};

struct _cl_sampler {
    struct object object;
    cl_context context; /* held */
    uint64_t bits;      /* what a kernel gets: see abi/image.h */
    struct sampler_settings settings;
    cl_sampler_properties properties[SAMPLER_MAX_PROPERTIES];
    size_t properties_size; /* in bytes */
};

/* NULL if memory is short. */
cl_sampler sampler_create(cl_context context, const struct sampler_settings *settings);
