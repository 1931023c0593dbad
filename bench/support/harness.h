/* What the benchmark programs share: a clock, one open device, checked calls and a table of cases. */
#pragma once
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define CHECK(call) check(call, #call)

__attribute__((noreturn, format(printf, 1, 2))) void fail(const char *format, ...);
void check(cl_int status, const char *what);
void expect(long got, long wanted);

double now_us(void);
long peak_kilobytes(void); /* of this process's resident memory */
double median(double *samples, size_t count);

extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;

void open_device(void);
cl_command_queue open_queue(cl_command_queue_properties flags);
cl_program program_from(const char *source);
cl_program built(cl_program program, const char *options);
cl_program build(const char *source, const char *options);
cl_kernel kernel_named(cl_program program, const char *name);
/* A kernel whose first argument is set. */
cl_kernel kernel_on(cl_program program, const char *name, cl_mem buffer);
cl_mem buffer_of(size_t bytes);
cl_mem zeroed_buffer(size_t bytes);
int int_at(cl_command_queue on, cl_mem buffer, size_t offset);
void launch(cl_command_queue on, cl_kernel kernel, size_t items);

/* A row of a suite. `run` checks its own result, and returns how many operations it did. */
struct bench_case {
    const char *name;
    int (*run)(void);
};
#define CASE(function) {#function, function}

/* The case that the command line names. With no name there, lists them all and exits. */
const struct bench_case *chosen_case(int argc, char **argv, const struct bench_case *cases, size_t count);
/* Print the microseconds of one operation: in the only run, or the median after a run to warm up. */
void time_once(const struct bench_case *chosen);
void time_steadily(const struct bench_case *chosen);
