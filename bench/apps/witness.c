/* An OpenCL layer that proves where an application's kernels ran. At exit, it appends to the file that
 * WITNESS_FILE names how many launches were accepted, and by which platform. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_icd_dispatch layer;
static const cl_icd_dispatch *driver;
static atomic_long launches;
static char platform_name[128];

static cl_int witnessed(cl_command_queue queue, cl_int status)
{
    if (status == CL_SUCCESS && launches++ == 0) {
        cl_device_id device;
        cl_platform_id platform;
        driver->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
        driver->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
        driver->clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL);
    }
    return status;
}

static cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                            const size_t *offset, const size_t *size, const size_t *local_size,
                            cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    return witnessed(queue, driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, size,
                                                           local_size, wait_count, waits, event));
}

__attribute__((destructor)) static void testify(void)
{
    const char *path = getenv("WITNESS_FILE");
    FILE *file = path && launches ? fopen(path, "a") : NULL;
    if (file) {
        fprintf(file, "%ld %s\n", (long)launches, platform_name);
        fclose(file);
    }
}

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_needed)
{
    cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, &version, sizeof version);
    if (size_needed)
        *size_needed = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *next, cl_uint *own_count,
                   const cl_icd_dispatch **own)
{
    (void)count;
    driver = next;
    layer.clEnqueueNDRangeKernel = enqueue_range;
    *own = &layer;
    *own_count = sizeof layer / sizeof(void *);
    return CL_SUCCESS;
}
