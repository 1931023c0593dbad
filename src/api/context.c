/* The entry points of contexts. */
#include "runtime/core/context.h"
#include "api/handles.h"
#include "api/platform.h"
#include "api/properties.h"

/* Private memory starts at zero whether or not that is asked for. */
static cl_int check_properties(const cl_context_properties *properties, size_t *size, cl_bitfield *cleared)
{
    enum { PLATFORM, USER_SYNC, INITIALIZE };
    struct property known[] = {[PLATFORM] = {.name = CL_CONTEXT_PLATFORM},
                               [USER_SYNC] = {.name = CL_CONTEXT_INTEROP_USER_SYNC},
                               [INITIALIZE] = {.name = CL_CONTEXT_MEMORY_INITIALIZE_KHR}};
    cl_int status = read_properties(NULL, CL_INVALID_PROPERTY, (const cl_properties *)properties, known,
                                    COUNT_OF(known), size);
    if (status != CL_SUCCESS)
        return status;
    if (known[PLATFORM].is_given && known[PLATFORM].value != (uintptr_t)platform_get())
        return invalid_handle(OBJECT_PLATFORM);
    if (known[USER_SYNC].value > CL_TRUE)
        return FAIL(NULL, CL_INVALID_PROPERTY, "CL_CONTEXT_INTEROP_USER_SYNC is neither true nor false");
    if (known[INITIALIZE].value &
        ~(WEFT_CONTEXT_MEMORY_INITIALIZE_LOCAL_KHR | WEFT_CONTEXT_MEMORY_INITIALIZE_PRIVATE_KHR))
        return FAIL(NULL, CL_INVALID_PROPERTY, "CL_CONTEXT_MEMORY_INITIALIZE_KHR has unknown bits");
    *cleared = known[INITIALIZE].value;
    return CL_SUCCESS;
}

static cl_int check_devices(cl_uint count, const cl_device_id *devices)
{
    if (!count || !devices)
        return FAIL(NULL, CL_INVALID_VALUE, "a context needs at least one device");
    for (cl_uint i = 0; i < count; i++)
        if (!object_is(devices[i], OBJECT_DEVICE))
            return invalid_handle(OBJECT_DEVICE);
    return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint device_count,
                           const cl_device_id *devices, context_notify *notify, void *user_data,
                           cl_int *errcode_ret)
{
    size_t properties_size;
    cl_bitfield cleared = 0;
    cl_int status = FIRST_ERROR(check_properties(properties, &properties_size, &cleared),
                                check_devices(device_count, devices));
    if (status == CL_SUCCESS && user_data && !notify)
        status = FAIL(NULL, CL_INVALID_VALUE, "there is user data but no callback");
    if (status != CL_SUCCESS)
        return result_or_null(NULL, status, errcode_ret);

    cl_context context = context_create(devices, device_count, properties, properties_size);
    if (!context)
        return result_or_null(NULL, FAIL_NO_MEMORY(NULL), errcode_ret);
    context->clears_local_memory = cleared & WEFT_CONTEXT_MEMORY_INITIALIZE_LOCAL_KHR;
    context->clears_private_memory = cleared & WEFT_CONTEXT_MEMORY_INITIALIZE_PRIVATE_KHR;
    context->notify = notify;
    context->notify_data = user_data;
    return result_or_null(context, CL_SUCCESS, errcode_ret);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   context_notify *notify, void *user_data, cl_int *errcode_ret)
{
    cl_int status = check_device_type(type);
    if (status != CL_SUCCESS)
        return result_or_null(NULL, status, errcode_ret);
    return clCreateContext(properties, 1, &(cl_device_id){device_root()}, notify, user_data, errcode_ret);
}

cl_int clRetainContext(cl_context context)
{
    return retain_handle(context, OBJECT_CONTEXT);
}

cl_int clReleaseContext(cl_context context)
{
    return release_handle(context, OBJECT_CONTEXT);
}

cl_int clSetContextDestructorCallback(cl_context context, void (*notify)(cl_context, void *), void *user_data)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return invalid_handle(OBJECT_CONTEXT);
    if (!notify)
        return FAIL(context, CL_INVALID_VALUE, "the callback is NULL");
    if (!destructors_add(&context->destructors, (destructor_function *)notify, user_data))
        return FAIL_NO_MEMORY(context);
    return CL_SUCCESS;
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t size, void *value, size_t *size_ret)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return invalid_handle(OBJECT_CONTEXT);
    const struct info_request *request = &(struct info_request){context, size, value, size_ret};
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return INFO(request, cl_uint, object_references(&context->object));
    case CL_CONTEXT_NUM_DEVICES:
        return INFO(request, cl_uint, context->device_count);
    case CL_CONTEXT_DEVICES:
        return info_bytes(request, context->devices, context->device_count * sizeof(cl_device_id));
    case CL_CONTEXT_PROPERTIES:
        return info_bytes(request, context->properties, context->properties_size);
    default:
        return info_unknown(request, name);
    }
}
