/* The clock, the device and the timing loops of the benchmark programs. */
#include "support/harness.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum { MIN_SAMPLES = 3, MAX_SAMPLES = 2000, SAMPLING_US = 300000 };

cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_command_queue queue;

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void expect(long got, long wanted)
{
    if (got != wanted)
        fail("wrong result: %ld, expected %ld", got, wanted);
}

void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS)
        fail("%s: error %d", what, status);
}

double now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e6 + now.tv_nsec * 1e-3;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, by_value);
    return samples[count / 2];
}

cl_command_queue open_queue(cl_command_queue_properties flags)
{
    cl_int status;
    cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, 0};
    cl_command_queue opened = clCreateCommandQueueWithProperties(context, device, properties, &status);
    check(status, "clCreateCommandQueueWithProperties");
    return opened;
}

void open_device(void)
{
    cl_int status;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    queue = open_queue(0);
}

cl_program program_from(const char *source)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    return program;
}

cl_program built(cl_program program, const char *options)
{
    static char log[1 << 16];
    if (clBuildProgram(program, 1, &device, options, NULL, NULL) != CL_SUCCESS) {
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fail("build failed: %s", log);
    }
    return program;
}

cl_program build(const char *source, const char *options)
{
    return built(program_from(source), options);
}

cl_kernel kernel_named(cl_program program, const char *name)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    check(status, name);
    return kernel;
}

cl_mem buffer_of(size_t bytes)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    check(status, "clCreateBuffer");
    return buffer;
}

cl_mem zeroed_buffer(size_t bytes)
{
    cl_mem buffer = buffer_of(bytes);
    CHECK(clEnqueueFillBuffer(queue, buffer, &(int){0}, sizeof(int), 0, bytes, 0, NULL, NULL));
    CHECK(clFinish(queue));
    return buffer;
}

cl_kernel kernel_on(cl_program program, const char *name, cl_mem buffer)
{
    cl_kernel kernel = kernel_named(program, name);
    CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    return kernel;
}

int int_at(cl_command_queue on, cl_mem buffer, size_t offset)
{
    int value;
    CHECK(clEnqueueReadBuffer(on, buffer, CL_TRUE, offset, sizeof value, &value, 0, NULL, NULL));
    return value;
}

void launch(cl_command_queue on, cl_kernel kernel, size_t items)
{
    CHECK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

const struct bench_case *chosen_case(int argc, char **argv, const struct bench_case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (argc < 2)
            puts(cases[i].name);
        else if (strcmp(argv[1], cases[i].name) == 0)
            return &cases[i];
    }
    if (argc < 2)
        exit(EXIT_SUCCESS);
    fail("there is no case named %s", argv[1]);
}

static double sample(const struct bench_case *chosen)
{
    double start = now_us();
    int operations = chosen->run();
    return (now_us() - start) / operations;
}

void time_once(const struct bench_case *chosen)
{
    printf("run %.4f\n", sample(chosen));
}

void time_steadily(const struct bench_case *chosen)
{
    static double samples[MAX_SAMPLES];
    size_t count = 0;
    chosen->run();
    double end = now_us() + SAMPLING_US;
    while (count < MIN_SAMPLES || (count < MAX_SAMPLES && now_us() < end))
        samples[count++] = sample(chosen);
    printf("run %.4f\n", median(samples, count));
}

long peak_kilobytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}
