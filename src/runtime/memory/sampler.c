/* The life of a sampler, and its form for kernels. */
#include "runtime/memory/sampler.h"
#include "abi/image.h"
#include "runtime/watch/leaks.h"
#include <math.h>
#include <stdlib.h>

static uint64_t addressing_bits(cl_addressing_mode addressing)
{
    switch (addressing) {
    case CL_ADDRESS_CLAMP_TO_EDGE:
        return SAMPLER_ADDRESS_CLAMP_TO_EDGE;
    case CL_ADDRESS_CLAMP:
        return SAMPLER_ADDRESS_CLAMP;
    case CL_ADDRESS_REPEAT:
        return SAMPLER_ADDRESS_REPEAT;
    case CL_ADDRESS_MIRRORED_REPEAT:
        return SAMPLER_ADDRESS_MIRRORED_REPEAT;
    default:
        return SAMPLER_ADDRESS_NONE;
    }
}

static uint64_t lod_bits(float lod)
{
    return (uint64_t)fminf(fmaxf(lod * SAMPLER_LOD_UNIT, 0), UINT16_MAX);
}

static uint64_t sampler_bits(const struct sampler_settings *settings)
{
    return (settings->normalized ? SAMPLER_NORMALIZED : 0) | addressing_bits(settings->addressing) |
           (settings->filter == CL_FILTER_LINEAR ? SAMPLER_LINEAR : SAMPLER_NEAREST) |
           (settings->mip_filter == CL_FILTER_LINEAR ? SAMPLER_MIP_LINEAR : 0) |
           lod_bits(settings->lod_min) << SAMPLER_LOD_MIN_SHIFT |
           (UINT16_MAX - lod_bits(settings->lod_max)) << SAMPLER_LOD_MAX_SHIFT;
}

static void sampler_destroy(struct object *object)
{
    cl_sampler sampler = (cl_sampler)object;
    object_drop(&sampler->context->object);
    free(sampler);
}

cl_sampler sampler_create(cl_context context, const struct sampler_settings *settings)
{
    cl_sampler sampler = malloc(sizeof *sampler);
    if (!sampler)
        return NULL;
    *sampler =
        (struct _cl_sampler){.context = context, .bits = sampler_bits(settings), .settings = *settings};
    object_init(&sampler->object, OBJECT_SAMPLER, sampler_destroy);
    leaks_watch(&sampler->object, "a sampler");
    object_hold(&context->object);
    return sampler;
}
