/* Creates and queries samplers. */
#include "runtime/sampler.h"
#include "api/info.h"
#include "api/memory_checks.h"
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static bool is_filter(cl_sampler_properties value)
{
    return value == CL_FILTER_NEAREST || value == CL_FILTER_LINEAR;
}

/* A float property lies in the low bytes of its value. */
static bool read_float(cl_sampler_properties value, float *result)
{
    memcpy(result, &value, sizeof *result);
    return !isnan(*result);
}

/* False if the name or the value is not valid. */
static bool apply_property(struct sampler_settings *settings, cl_sampler_properties name,
                           cl_sampler_properties value)
{
    switch (name) {
    case CL_SAMPLER_NORMALIZED_COORDS:
        settings->normalized = value;
        return value == CL_TRUE || value == CL_FALSE;
    case CL_SAMPLER_ADDRESSING_MODE:
        settings->addressing = value;
        return value >= CL_ADDRESS_NONE && value <= CL_ADDRESS_MIRRORED_REPEAT;
    case CL_SAMPLER_FILTER_MODE:
        settings->filter = value;
        return is_filter(value);
    case CL_SAMPLER_MIP_FILTER_MODE:
        settings->mip_filter = value;
        return is_filter(value);
    case CL_SAMPLER_LOD_MIN:
        return read_float(value, &settings->lod_min);
    case CL_SAMPLER_LOD_MAX:
        return read_float(value, &settings->lod_max);
    default:
        return false;
    }
}

/* `length` leaves out the final 0. */
static cl_int read_properties(cl_context context, const cl_sampler_properties *properties,
                              struct sampler_settings *settings, size_t *length)
{
    *settings = (struct sampler_settings){CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, CL_FILTER_NEAREST,
                                          0,       FLT_MAX};
    for (*length = 0; properties && properties[*length]; *length += 2) {
        cl_sampler_properties name = properties[*length], value = properties[*length + 1];
        for (size_t earlier = 0; earlier < *length; earlier += 2)
            if (properties[earlier] == name)
                return FAIL(context, CL_INVALID_VALUE, "the sampler property 0x%" PRIx64 " is repeated",
                            name);
        if (!apply_property(settings, name, value))
            return FAIL(context, CL_INVALID_VALUE, "0x%" PRIx64 " = 0x%" PRIx64 " is not a sampler property",
                        name, value);
    }
    return CL_SUCCESS;
}

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties *sampler_properties,
                                         cl_int *errcode_ret)
{
    struct sampler_settings settings;
    size_t length = 0;
    cl_int status =
        check_context(context) ?: read_properties(context, sampler_properties, &settings, &length);
    if (status != CL_SUCCESS)
        return result_or_null(NULL, status, errcode_ret);

    cl_sampler sampler = sampler_create(context, &settings);
    if (!sampler)
        return result_or_null(NULL, FAIL_NO_MEMORY(context), errcode_ret);
    if (sampler_properties) {
        sampler->properties_size = (length + 1) * sizeof *sampler_properties;
        memcpy(sampler->properties, sampler_properties, sampler->properties_size);
    }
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
