/* The checked calls that tests share. */
#include "support/support.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_command_queue queue;

void check_status(cl_int status, cl_int expected, const char *call, const char *file, int line)
{
    if (status == expected)
        return;
    print_error("%s gave %d, not %d\n", call, status, expected);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" is not in:\n%s\n", part, text ? text : "NULL");
    _fail(file, line);
}

int open_device(void **state)
{
    (void)state;
    cl_int status;
    assert_ok(clGetPlatformIDs(1, &platform, NULL));
    assert_ok(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    assert_ok(status);
    queue = make_queue(0);
    return 0;
}

int close_device(void **state)
{
    (void)state;
    assert_ok(clFinish(queue));
    assert_ok(clReleaseCommandQueue(queue));
    assert_ok(clReleaseContext(context));
    return 0;
}

cl_command_queue make_queue(cl_command_queue_properties flags)
{
    cl_int status;
    cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, 0};
    cl_command_queue made = clCreateCommandQueueWithProperties(context, device, properties, &status);
    assert_ok(status);
    return made;
}

void *extension_function(const char *name)
{
    void *function = clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!function)
        fail_msg("the platform has no %s", name);
    return function;
}

cl_program make_program(const char *source)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    assert_ok(status);
    return program;
}

/* WEFT_TEST_DEBUG=1 adds -g, and 2 -cl-opt-disable too. No result may change. */
static char *with_debug_options(const char *options)
{
    const char *level = getenv("WEFT_TEST_DEBUG");
    const char *added = !level ? "" : *level == '2' ? " -g -cl-opt-disable" : " -g";
    char *joined = NULL;
    if (options || level)
        assert_true(asprintf(&joined, "%s%s", options ? options : "", added) >= 0);
    return joined;
}

cl_program build_program(const char *source, const char *options)
{
    cl_program program = make_program(source);
    char *all_options = with_debug_options(options);
    cl_int status = clBuildProgram(program, 1, &device, all_options, NULL, NULL);
    free(all_options);
    if (status != CL_SUCCESS) {
        char *log = build_log(program);
        print_error("%s\n", log);
        free(log);
    }
    assert_ok(status);
    return program;
}

char *build_log(cl_program program)
{
    size_t size;
    assert_ok(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    char *log = calloc(size + 1, 1);
    assert_ok(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL));
    return log;
}

cl_kernel make_kernel(cl_program program, const char *name)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    assert_ok(status);
    return kernel;
}

cl_kernel build_kernel(const char *source, const char *options, const char *name)
{
    cl_program program = build_program(source, options);
    cl_kernel kernel = make_kernel(program, name);
    assert_ok(clReleaseProgram(program));
    return kernel;
}

cl_mem make_buffer(size_t bytes, const void *data)
{
    cl_int status;
    void *zeros = data ? NULL : calloc(bytes, 1);
    cl_mem buffer =
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, data ? (void *)data : zeros, &status);
    free(zeros);
    assert_ok(status);
    return buffer;
}

void read_buffer(cl_mem buffer, size_t bytes, void *data)
{
    assert_ok(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL));
}

static size_t whole_pages(size_t bytes)
{
    size_t page = getpagesize();
    return (bytes + page - 1) / page * page;
}

void *allocate_guarded(size_t bytes)
{
    size_t page = getpagesize(), usable = whole_pages(bytes);
    char *pages = mmap(NULL, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pages += page;
    assert_int_equal(mprotect(pages, usable, PROT_READ | PROT_WRITE), 0);
    return pages + usable - bytes;
}

void free_guarded(void *memory, size_t bytes)
{
    size_t page = getpagesize(), usable = whole_pages(bytes);
    assert_int_equal(munmap((char *)memory + bytes - usable - page, usable + 2 * page), 0);
}

cl_int enqueue_range(cl_kernel kernel, struct range range)
{
    cl_uint dimensions = range.global[2] ? 3 : range.global[1] ? 2 : 1;
    const size_t *local = range.local[0] ? range.local : NULL;
    return clEnqueueNDRangeKernel(queue, kernel, dimensions, range.offset, range.global, local, 0, NULL,
                                  NULL);
}

void run_kernel_with(cl_kernel kernel, struct range range, const struct argument *arguments, size_t count)
{
    cl_mem buffers[count];
    for (size_t i = 0; i < count; i++) {
        struct argument argument = arguments[i];
        buffers[i] = argument.how == PASS_ARRAY ? make_buffer(argument.size, argument.data) : NULL;
        if (buffers[i])
            argument = VALUE(buffers[i]);
        assert_ok(clSetKernelArg(kernel, i, argument.size, argument.data));
    }
    assert_ok(enqueue_range(kernel, range));
    assert_ok(clFinish(queue));
    for (size_t i = 0; i < count; i++) {
        if (!buffers[i])
            continue;
        /* An input may lie in read-only memory, so only what changed is written back. */
        void *result = malloc(arguments[i].size);
        read_buffer(buffers[i], arguments[i].size, result);
        if (memcmp(result, arguments[i].data, arguments[i].size) != 0)
            memcpy((void *)arguments[i].data, result, arguments[i].size);
        free(result);
        assert_ok(clReleaseMemObject(buffers[i]));
    }
}

/* SplitMix64 (Steele, Lea and Flood, 2014). */
uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}
