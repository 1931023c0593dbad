/* Finding the device, keeping sub-devices, and the timers. */
#include "runtime/objects/device.h"
#include "api/handles.h"
#include "api/platform.h"
#include "devices/cpu/isa.h"
#include "util/clock.h"
#include <inttypes.h>

cl_int check_device_type(cl_device_type type)
{
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    /* Programs leave a type out with CL_DEVICE_TYPE_ALL & ~type. */
    bool derives_from_all = (cl_uint)(type | known) == CL_DEVICE_TYPE_ALL;
    if (!(type & known) || (type & ~known && !derives_from_all))
        return FAIL(NULL, CL_INVALID_DEVICE_TYPE, "0x%" PRIx64 " is not a set of device types", type);
    if (!(type & (CL_DEVICE_TYPE_DEFAULT | device_type())))
        return FAIL(NULL, CL_DEVICE_NOT_FOUND, "%s",
                    device_type() == CL_DEVICE_TYPE_CPU
                        ? "Weft's only device is a CPU; `weft run --as-gpu` has it stand in for a GPU"
                        : "Weft's only device has the type that WEFT_DEVICE_TYPE names");
    if (!host_is_supported())
        return FAIL(
            NULL, CL_DEVICE_NOT_FOUND,
            "this CPU is below x86-64-v2 (SSE4.2); in a virtual machine, pass the host's CPU through");
    return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices)
{
    cl_int status = FIRST_ERROR(check_platform(platform), check_room(num_entries, devices, num_devices),
                                check_device_type(type));
    if (num_devices)
        *num_devices = status == CL_SUCCESS;
    if (devices && status == CL_SUCCESS)
        *devices = device_root();
    return status;
}

cl_int clRetainDevice(cl_device_id device)
{
    return device == device_root() ? CL_SUCCESS : retain_handle(device, OBJECT_DEVICE);
}

cl_int clReleaseDevice(cl_device_id device)
{
    return device == device_root() ? CL_SUCCESS : release_handle(device, OBJECT_DEVICE);
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_timestamp, cl_ulong *host_timestamp)
{
    if (!object_is(device, OBJECT_DEVICE))
        return invalid_handle(OBJECT_DEVICE);
    if (!device_timestamp || !host_timestamp)
        return FAIL(NULL, CL_INVALID_VALUE, "there is nowhere to put the time");
    *device_timestamp = *host_timestamp = clock_now();
    return CL_SUCCESS;
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong *host_timestamp)
{
    return clGetDeviceAndHostTimer(device, host_timestamp, host_timestamp);
}
