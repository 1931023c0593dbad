/* The platform's entry points. */
#include "api/platform.h"
#include "api/handles.h"
#include "api/memory_properties.h"
#include "runtime/objects/device.h"
#include "runtime/objects/features.h"
#include "runtime/store/compiler_library.h"

cl_int check_platform(cl_platform_id platform)
{
    return !platform || platform == platform_get() ? CL_SUCCESS : invalid_handle(OBJECT_PLATFORM);
}

cl_int check_room(cl_uint room, const void *list, const cl_uint *count)
{
    if (list && !room)
        return FAIL(NULL, CL_INVALID_VALUE, "the list to fill has room for 0 entries");
    if (!list && !count)
        return FAIL(NULL, CL_INVALID_VALUE, "neither the list nor its length is asked for");
    return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    cl_int status = check_room(num_entries, platforms, num_platforms);
    if (status != CL_SUCCESS)
        return status;
    if (platforms)
        *platforms = platform_get();
    if (num_platforms)
        *num_platforms = 1;
    return CL_SUCCESS;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    return clGetPlatformIDs(num_entries, platforms, num_platforms);
}

#define VERSIONED(name, major, minor, patch) {CL_MAKE_VERSION(major, minor, patch), #name},

cl_int info_extensions(const struct info_request *request)
{
    static const char names[] = DEVICE_EXTENSIONS(SPACED_NAME);
    return info_string(request, names + 1);
}

cl_int info_extensions_with_version(const struct info_request *request)
{
    static const cl_name_version extensions[] = {DEVICE_EXTENSIONS(VERSIONED)};
    return info_bytes(request, extensions, sizeof extensions);
}

/* Only the embedded profile may lack a compiler. */
cl_int info_profile(const struct info_request *request)
{
    return info_string(request, compiler_is_available() ? "FULL_PROFILE" : "EMBEDDED_PROFILE");
}

cl_int info_version(const struct info_request *request)
{
    _Static_assert(DEVICE_VERSION == 310, "the text must name the version");
    return info_string(request, "OpenCL 3.1 Weft " WEFT_VERSION);
}

cl_int info_numeric_version(const struct info_request *request)
{
    return INFO(request, cl_version, CL_MAKE_VERSION(DEVICE_VERSION / 100, DEVICE_VERSION / 10 % 10, 0));
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size, void *value,
                         size_t *size_ret)
{
    cl_int status = check_platform(platform);
    if (status != CL_SUCCESS)
        return status;
    const struct info_request *request = &(struct info_request){NULL, size, value, size_ret};
    switch (name) {
    case CL_PLATFORM_PROFILE:
        return info_profile(request);
    case CL_PLATFORM_VERSION:
        return info_version(request);
    case CL_PLATFORM_NUMERIC_VERSION:
        return info_numeric_version(request);
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
        return info_string(request, "Weft");
    case CL_PLATFORM_EXTENSIONS:
        return info_extensions(request);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return info_extensions_with_version(request);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return INFO(request, cl_ulong, 1);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return info_string(request, "WEFT");
    case CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR:
        return info_external_handle_types(request);
    case CL_PLATFORM_SEMAPHORE_TYPES_KHR:
        return INFO(request, cl_semaphore_type_khr, CL_SEMAPHORE_TYPE_BINARY_KHR);
    case WEFT_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR:
        return INFO(request, cl_bitfield,
                    WEFT_COMMAND_BUFFER_PLATFORM_UNIVERSAL_SYNC_KHR |
                        WEFT_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR |
                        WEFT_COMMAND_BUFFER_PLATFORM_AUTOMATIC_REMAP_KHR);
    default:
        return info_unknown(request, name);
    }
}
