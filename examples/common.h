/* The OpenCL set-up that the examples share. Nothing in it is particular to Weft. */
#pragma once
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

struct session {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};

static inline void check(cl_int status, const char *step)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "Could not %s: OpenCL error %d\n", step, status);
    exit(EXIT_FAILURE);
}

static inline struct session open_session(void)
{
    struct session session;
    cl_platform_id platform;
    cl_int status;
    check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &session.device, NULL), "find a device");
    session.context = clCreateContext(NULL, 1, &session.device, NULL, NULL, &status);
    check(status, "create a context");
    session.queue = clCreateCommandQueueWithProperties(session.context, session.device, NULL, &status);
    check(status, "create a queue");
    return session;
}

static inline void close_session(struct session session)
{
    check(clReleaseCommandQueue(session.queue), "release the queue");
    check(clReleaseContext(session.context), "release the context");
}

/* Builds `program`, and leaves the kernel as its only owner. */
static inline cl_kernel kernel_of(cl_program program, const char *options, const char *name)
{
    cl_int status;
    check(clBuildProgram(program, 0, NULL, options, NULL, NULL), "build the program");
    cl_kernel kernel = clCreateKernel(program, name, &status);
    check(status, "create the kernel");
    check(clReleaseProgram(program), "release the program");
    return kernel;
}

static inline cl_kernel kernel_from_source(struct session session, const char *source, const char *options,
                                           const char *name)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(session.context, 1, &source, NULL, &status);
    check(status, "create the program");
    return kernel_of(program, options, name);
}
