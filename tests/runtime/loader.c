/* The driver beside the dynamic loader's lock and fork. Each scenario runs in a new process. */
#include "support/child.h"
#include "support/events.h"
#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* ---- Inside a plug-in's constructor ---- */

static int tag;
static bool launches = true;

/* A worker runs the launch, which needs the compiler and the maths library. */
static void use_driver(void)
{
    char options[32];
    snprintf(options, sizeof options, "-DTAG=%d", tag);
    open_device(NULL);
    /* So many kernels are not compiled ahead of their clCreateKernel. */
    cl_program program =
        build_program(SOURCE(
                          kernel void a(void) {} kernel void b(void) {} kernel void c(void) {} kernel void d(
                              void) {} kernel void gamma(global float *p) { *p = tgamma(*p) + TAG; }),
                      options);
    if (!launches)
        return;
    cl_kernel kernel = make_kernel(program, "gamma");
    float value = 5;
    cl_mem buffer = make_buffer(sizeof value, &value);
    cl_event done;
    assert_ok(clSetKernelArg(kernel, 0, sizeof buffer, &buffer) |
              clEnqueueTask(queue, kernel, 0, NULL, &done));
    while (status_of(done) > CL_COMPLETE)
        usleep(100);
    read_buffer(buffer, sizeof value, &value);
    assert_true(fabsf(value - 24 - (float)tag) < 1e-3F);
    assert_ok(clReleaseEvent(done) | clReleaseMemObject(buffer) | clReleaseKernel(kernel) |
              clReleaseProgram(program));
}

__attribute__((visibility("default"))) void inside_constructor(void)
{
    use_driver();
}

static void open_plug_in(void)
{
    assert_non_null(dlopen(BUILD_FOLDER "/libtest_plug_in.so", RTLD_NOW));
}

static void a_constructor_can_launch_whatever_the_cache_holds(void **state)
{
    (void)state;
    tag = 1;
    assert_true(succeeds_in_child(open_plug_in)); /* nothing */
    assert_true(succeeds_in_child(open_plug_in)); /* everything */
    tag = 2;
    launches = false;
    assert_true(succeeds_in_child(use_driver));
    launches = true;
    assert_true(succeeds_in_child(open_plug_in)); /* the program, but no machine code */
}

/* ---- Forking while the compiler runs ---- */

enum { STATEMENTS = 1500 };

static cl_kernel long_kernel;

static cl_kernel build_long_kernel(unsigned salt)
{
    char *source;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    fprintf(text, "kernel void k(global uint *p) { uint x = p[get_global_id(0)], unused = %u;\n", salt);
    for (unsigned i = 0; i < STATEMENTS; i++)
        fprintf(text, "x = x * 33 ^ x >> 7 ^ %u;\n", i);
    fputs("p[get_global_id(0)] = x; }", text);
    assert_int_equal(fclose(text), 0);
    cl_kernel kernel = build_kernel(source, "", "k");
    free(source);
    return kernel;
}

static void launch_long_kernel(void)
{
    cl_uint got[1] = {1}, wanted = 1;
    for (unsigned i = 0; i < STATEMENTS; i++)
        wanted = wanted * 33 ^ wanted >> 7 ^ i;
    run_kernel(long_kernel, RANGE(1, 1), ARRAY(got));
    assert_int_equal(*got, wanted);
}

/* Of the whole process, so that other work on the machine does not count. */
static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static double cpu_seconds_at_fork;

static void note_fork(void)
{
    cpu_seconds_at_fork = cpu_seconds();
}

static void a_fork_cuts_a_compile_off_and_the_child_does_it_again(void)
{
    if (IS_SANITIZED)
        skip_in_child(); /* they do not support threads in the child of a process that has several */
    setenv("WEFT_THREADS", "2", 1);
    setenv("WEFT_CACHE_MB", "0", 1);
    pthread_atfork(NULL, note_fork, NULL);
    open_device(NULL);
    for (unsigned round = 0; round < 3; round++) {
        long_kernel = build_long_kernel(round);
        double start = cpu_seconds();
        while (cpu_seconds() < start + 0.002 * round)
            usleep(200);
        assert_true(succeeds_in_child(launch_long_kernel));
        launch_long_kernel();
        assert_true(cpu_seconds_at_fork - start < (cpu_seconds() - start) / 2);
        assert_ok(clReleaseKernel(long_kernel));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_constructor_can_launch_whatever_the_cache_holds),
        test_in_child(a_fork_cuts_a_compile_off_and_the_child_does_it_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
