/* Creates and queries samplers. */
#include "runtime/memory/sampler.h"
#include "api/info.h"
#include "api/memory_checks.h"
#include "api/properties.h"
#include <float.h>
#include <inttypes.h>
#include <string.h>

enum { NORMALIZED, ADDRESSING, FILTER, MIP_FILTER, LOD_MIN, LOD_MAX, PROPERTY_COUNT };

static cl_int check_choice(cl_context context, const struct property *property, cl_properties first,
                           cl_properties last)
{
    if (property->value < first || property->value > last)
        return FAIL(context, CL_INVALID_VALUE,
                    "0x%" PRIx64 " is no value for the sampler property 0x%" PRIx64, property->value,
                    property->name);
    return CL_SUCCESS;
}

/* A float lies in the low bytes of its property's value. */
static float float_or(const struct property *property, float fallback)
{
    if (property->is_given)
        memcpy(&fallback, &property->value, sizeof fallback);
    return fallback;
}

static cl_int read_settings(cl_context context, const cl_sampler_properties *properties,
                            struct sampler_settings *settings, size_t *size)
{
    struct property known[PROPERTY_COUNT] = {
        [NORMALIZED] = {.name = CL_SAMPLER_NORMALIZED_COORDS, .value = CL_TRUE},
        [ADDRESSING] = {.name = CL_SAMPLER_ADDRESSING_MODE, .value = CL_ADDRESS_CLAMP},
        [FILTER] = {.name = CL_SAMPLER_FILTER_MODE, .value = CL_FILTER_NEAREST},
        [MIP_FILTER] = {.name = CL_SAMPLER_MIP_FILTER_MODE, .value = CL_FILTER_NEAREST},
        [LOD_MIN] = {.name = CL_SAMPLER_LOD_MIN},
        [LOD_MAX] = {.name = CL_SAMPLER_LOD_MAX},
    };
    cl_int status =
        FIRST_ERROR(read_properties(context, CL_INVALID_VALUE, properties, known, PROPERTY_COUNT, size),
                    check_choice(context, &known[NORMALIZED], CL_FALSE, CL_TRUE),
                    check_choice(context, &known[ADDRESSING], CL_ADDRESS_NONE, CL_ADDRESS_MIRRORED_REPEAT),
                    check_choice(context, &known[FILTER], CL_FILTER_NEAREST, CL_FILTER_LINEAR),
                    check_choice(context, &known[MIP_FILTER], CL_FILTER_NEAREST, CL_FILTER_LINEAR));
    *settings = (struct sampler_settings){.normalized = known[NORMALIZED].value,
                                          .addressing = known[ADDRESSING].value,
                                          .filter = known[FILTER].value,
                                          .mip_filter = known[MIP_FILTER].value,
                                          .lod_min = float_or(&known[LOD_MIN], 0),
                                          .lod_max = float_or(&known[LOD_MAX], FLT_MAX)};
    return status;
}

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties *sampler_properties,
                                         cl_int *errcode_ret)
{
    struct sampler_settings settings;
    size_t size = 0;
    cl_int status =
        FIRST_ERROR(check_context(context), read_settings(context, sampler_properties, &settings, &size));
    if (status != CL_SUCCESS)
        return result_or_null(NULL, status, errcode_ret);

    cl_sampler sampler = sampler_create(context, &settings);
    if (!sampler)
        return result_or_null(NULL, FAIL_NO_MEMORY(context), errcode_ret);
    sampler->properties_size = size;
    if (size)
        memcpy(sampler->properties, sampler_properties, size);
    return result_or_null(sampler, CL_SUCCESS, errcode_ret);
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized_coords, cl_addressing_mode addressing_mode,
                           cl_filter_mode filter_mode, cl_int *errcode_ret)
{
    const cl_sampler_properties properties[] = {CL_SAMPLER_NORMALIZED_COORDS,
                                                normalized_coords,
                                                CL_SAMPLER_ADDRESSING_MODE,
                                                addressing_mode,
                                                CL_SAMPLER_FILTER_MODE,
                                                filter_mode,
                                                0};
    cl_sampler sampler = clCreateSamplerWithProperties(context, properties, errcode_ret);
    if (sampler)
        sampler->properties_size = 0;
    return sampler;
}

cl_int clRetainSampler(cl_sampler sampler)
{
    return retain_handle(sampler, OBJECT_SAMPLER);
}

cl_int clReleaseSampler(cl_sampler sampler)
{
    return release_handle(sampler, OBJECT_SAMPLER);
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret)
{
    if (!object_is(sampler, OBJECT_SAMPLER))
        return invalid_handle(OBJECT_SAMPLER);
    const struct info_request request = {sampler->context, param_value_size, param_value,
                                         param_value_size_ret};
    switch (param_name) {
    case CL_SAMPLER_REFERENCE_COUNT:
        return INFO(&request, cl_uint, object_references(&sampler->object));
    case CL_SAMPLER_CONTEXT:
        return INFO(&request, cl_context, sampler->context);
    case CL_SAMPLER_NORMALIZED_COORDS:
        return INFO(&request, cl_bool, sampler->settings.normalized);
    case CL_SAMPLER_ADDRESSING_MODE:
        return INFO(&request, cl_addressing_mode, sampler->settings.addressing);
    case CL_SAMPLER_FILTER_MODE:
        return INFO(&request, cl_filter_mode, sampler->settings.filter);
    case CL_SAMPLER_MIP_FILTER_MODE:
        return INFO(&request, cl_filter_mode, sampler->settings.mip_filter);
    case CL_SAMPLER_LOD_MIN:
        return INFO(&request, cl_float, sampler->settings.lod_min);
    case CL_SAMPLER_LOD_MAX:
        return INFO(&request, cl_float, sampler->settings.lod_max);
    case CL_SAMPLER_PROPERTIES:
        return info_bytes(&request, sampler->properties, sampler->properties_size);
    default:
        return info_unknown(&request, param_name);
    }
}
