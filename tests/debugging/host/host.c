/* An application for the tools to look at. It runs `kernel void test(global int *out, int n)` with n = 5, on
 * 16 work-items in groups of 4, and prints `out`.
 * usage: host OPTIONS FILE...     Several programs are linked. A .h is an embedded header, a .bin a binary.
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 16, GROUP = 4, MAX_FILES = 8, MAX_FILE_BYTES = 1 << 20 };

static cl_device_id device;
static cl_context context;

static void require(cl_int status, const char *what)
{
    if (status != CL_SUCCESS) {
        (void)fprintf(stderr, "%s failed with %d\n", what, status);
        exit(EXIT_FAILURE);
    }
}

static void CL_CALLBACK report(const char *message, const void *details, size_t size, void *data)
{
    (void)details, (void)size, (void)data;
    (void)fprintf(stderr, "%s\n", message);
}

static cl_program read_program(const char *path)
{
    static char bytes[MAX_FILE_BYTES];
    FILE *file = fopen(path, "r");
    require(file ? CL_SUCCESS : CL_INVALID_VALUE, path);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    (void)fclose(file);
    cl_int status;
    cl_program program =
        strstr(path, ".bin")
            ? clCreateProgramWithBinary(context, 1, &device, &size, &(const unsigned char *){(void *)bytes},
                                        NULL, &status)
            : clCreateProgramWithSource(context, 1, &(const char *){bytes}, &size, &status);
    require(status, path);
    return program;
}

static cl_program link_files(const char *options, char **paths)
{
    cl_program units[MAX_FILES], headers[MAX_FILES];
    const char *names[MAX_FILES];
    cl_uint unit_count = 0, header_count = 0;
    for (; *paths && unit_count + header_count < MAX_FILES; paths++) {
        if (strcmp(*paths + strlen(*paths) - 2, ".h") == 0) {
            names[header_count] = *paths;
            headers[header_count++] = read_program(*paths);
        } else {
            units[unit_count++] = read_program(*paths);
        }
    }
    for (cl_uint i = 0; i < unit_count; i++)
        require(clCompileProgram(units[i], 0, NULL, options, header_count, header_count ? headers : NULL,
                                 header_count ? names : NULL, NULL, NULL),
                "compiling");
    cl_int status;
    cl_program program = clLinkProgram(context, 0, NULL, NULL, unit_count, units, NULL, NULL, &status);
    require(status, "linking");
    while (unit_count)
        clReleaseProgram(units[--unit_count]);
    while (header_count)
        clReleaseProgram(headers[--header_count]);
    return program;
}

int main(int count, char **arguments)
{
    require(count > 2 ? CL_SUCCESS : CL_INVALID_VALUE, "usage");
    cl_platform_id platform;
    cl_int status, out[ITEMS] = {0};
    require(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
    context = clCreateContext(NULL, 1, &device, report, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = count > 3 ? link_files(arguments[1], arguments + 2) : read_program(arguments[2]);
    if (count == 3)
        require(clBuildProgram(program, 0, NULL, arguments[1], NULL, NULL), "building");
    cl_kernel kernel = clCreateKernel(program, "test", &status);
    require(status, "making the kernel");
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof out, out, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&buffer);
    clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){5});
    require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){GROUP}, 0, NULL, NULL),
            "launching");
    require(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof out, out, 0, NULL, NULL), "reading");
    printf("out:");
    for (size_t i = 0; i < ITEMS; i++)
        printf(" %d", out[i]);
    printf("\n");
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}
