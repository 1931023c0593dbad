/* What an application pays around its kernels: launches, events, transfers and start-up. */
#include "support/harness.h"
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BATCH = 256, SMALL = 4096, MEDIUM = 1 << 18, LARGE = 128 << 20 };

static const char source[] = "kernel void bump(global int *p) { p[get_global_id(0)] += 1; }\n"
                             "kernel void say(global int *p) { size_t i = get_global_id(0);\n"
                             "  printf(\"%d %f\\n\", (int)i, i * 0.5f); p[i] += 1; }\n";
static cl_program program;
static cl_kernel bump;
static cl_mem counter, large[2];
static char *host;
static int bumps; /* what counter[0] must hold in the end */

static int round_trips(size_t items)
{
    for (int i = 0; i < 32; i++, bumps++) {
        launch(queue, bump, items);
        CHECK(clFinish(queue));
    }
    return 32;
}

static int launch_wait_1(void)
{
    return round_trips(1);
}
static int launch_wait_4k(void)
{
    return round_trips(SMALL);
}
static int launch_wait_256k(void)
{
    return round_trips(MEDIUM);
}

static int launch_stream(void)
{
    for (int i = 0; i < BATCH; i++, bumps++) {
        CHECK(clSetKernelArg(bump, 0, sizeof counter, &counter));
        launch(queue, bump, SMALL);
    }
    CHECK(clFinish(queue));
    return BATCH;
}

static int write_launch_read(void)
{
    for (int i = 0; i < 32; i++) {
        CHECK(clEnqueueWriteBuffer(queue, counter, CL_FALSE, 0, sizeof i, &i, 0, NULL, NULL));
        launch(queue, bump, SMALL);
        expect(bumps = int_at(queue, counter, 0), i + 1);
    }
    return 32;
}

static int map_unmap(void)
{
    for (int i = 0; i < 32; i++, bumps++) {
        cl_int status;
        int *mapped = clEnqueueMapBuffer(queue, counter, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, SMALL, 0,
                                         NULL, NULL, &status);
        check(status, "clEnqueueMapBuffer");
        ++*mapped;
        CHECK(clEnqueueUnmapMemObject(queue, counter, mapped, 0, NULL, NULL));
    }
    CHECK(clFinish(queue));
    return 32;
}

static int event_chain(void)
{
    static cl_command_queue unordered;
    unordered = unordered ? unordered : open_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event last = NULL, next;
    for (int i = 0; i < BATCH; i++, bumps++, last = next) {
        CHECK(clEnqueueNDRangeKernel(unordered, bump, 1, NULL, &(size_t){SMALL}, NULL, !!last,
                                     last ? &last : NULL, &next));
        if (last)
            CHECK(clReleaseEvent(last));
    }
    CHECK(clWaitForEvents(1, &last));
    CHECK(clReleaseEvent(last));
    return BATCH;
}

static void CL_CALLBACK raise_flag(cl_event event, cl_int status, void *flag)
{
    (void)event;
    atomic_store((atomic_int *)flag, status == CL_COMPLETE ? 1 : -1);
}

static int callback(void)
{
    for (int i = 0; i < 32; i++, bumps++) {
        atomic_int flag = 0;
        cl_event done;
        CHECK(clEnqueueNDRangeKernel(queue, bump, 1, NULL, &(size_t){1}, NULL, 0, NULL, &done));
        CHECK(clSetEventCallback(done, CL_COMPLETE, raise_flag, &flag));
        CHECK(clFlush(queue));
        while (!atomic_load(&flag))
            sched_yield();
        expect(flag, 1);
        CHECK(clReleaseEvent(done));
    }
    return 32;
}

static void *extension(const char *name)
{
    void *function = clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!function)
        fail("%s is missing", name);
    return function;
}

/* The signatures are those of cl_khr_command_buffer 0.9.5 and later. */
static int command_buffer(void)
{
    static void *commands;
    static cl_int (*enqueue)(cl_uint, void *, void *, cl_uint, void *, void *);
    if (!commands) {
        void *(*create)(cl_uint, void *, void *, cl_int *) = extension("clCreateCommandBufferKHR");
        cl_int (*record)(void *, void *, void *, cl_kernel, cl_uint, void *, void *, void *, cl_uint, void *,
                         void *, void *) = extension("clCommandNDRangeKernelKHR");
        cl_int (*finalize)(void *) = extension("clFinalizeCommandBufferKHR"), status;
        enqueue = extension("clEnqueueCommandBufferKHR");
        commands = create(1, &queue, NULL, &status);
        check(status, "clCreateCommandBufferKHR");
        for (int i = 0; i < BATCH; i++)
            CHECK(record(commands, NULL, NULL, bump, 1, NULL, &(size_t){SMALL}, NULL, 0, NULL, NULL, NULL));
        CHECK(finalize(commands));
    }
    CHECK(enqueue(0, NULL, commands, 0, NULL, NULL));
    CHECK(clFinish(queue));
    bumps += BATCH;
    return BATCH;
}

static void *own_queue_loop(void *unused)
{
    cl_command_queue own = open_queue(0);
    cl_mem buffer = buffer_of(SMALL * sizeof(int));
    cl_kernel kernel = kernel_on(program, "bump", buffer);
    CHECK(clEnqueueFillBuffer(own, buffer, &(int){0}, sizeof(int), 0, SMALL * sizeof(int), 0, NULL, NULL));
    for (int i = 1; i <= BATCH; i++) {
        launch(own, kernel, SMALL);
        expect(int_at(own, buffer, 0), i);
    }
    CHECK(clReleaseKernel(kernel) | clReleaseMemObject(buffer) | clReleaseCommandQueue(own));
    return unused;
}

static int four_threads(void)
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, own_queue_loop, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    return 4 * BATCH;
}

static int temporary(size_t bytes)
{
    cl_mem buffer = zeroed_buffer(bytes);
    expect(int_at(queue, buffer, bytes - sizeof(int)), 0);
    CHECK(clReleaseMemObject(buffer));
    return 1;
}

static int temporary_16k(void)
{
    return temporary(16 << 10);
}
static int temporary_64m(void)
{
    return temporary(64 << 20);
}

static int next_mark(void)
{
    static int mark;
    if (!host) {
        host = memset(malloc(LARGE), 1, LARGE);
        large[0] = zeroed_buffer(LARGE);
        large[1] = zeroed_buffer(LARGE);
    }
    return ++mark;
}

static int fill_copy_128m(void)
{
    int mark = next_mark();
    CHECK(clEnqueueFillBuffer(queue, large[0], &mark, sizeof mark, 0, LARGE, 0, NULL, NULL));
    CHECK(clEnqueueCopyBuffer(queue, large[0], large[1], 0, 0, LARGE, 0, NULL, NULL));
    expect(int_at(queue, large[1], LARGE - sizeof mark), mark);
    return 1;
}

static int write_read_128m(void)
{
    int mark = next_mark(), *last = (int *)(host + LARGE) - 1;
    *last = mark;
    CHECK(clEnqueueWriteBuffer(queue, large[0], CL_TRUE, 0, LARGE, host, 0, NULL, NULL));
    *last = 0;
    CHECK(clEnqueueReadBuffer(queue, large[0], CL_TRUE, 0, LARGE, host, 0, NULL, NULL));
    expect(*last, mark);
    return 1;
}

static int printf_4k(void)
{
    static cl_kernel say;
    say = say ? say : kernel_on(program, "say", counter);
    FILE *sink = tmpfile();
    int out = dup(STDOUT_FILENO);
    dup2(fileno(sink), STDOUT_FILENO);
    launch(queue, say, SMALL);
    bumps++;
    CHECK(clFinish(queue));
    fflush(stdout);
    expect((int)lseek(STDOUT_FILENO, 0, SEEK_END), 66302);
    dup2(out, STDOUT_FILENO);
    close(out);
    fclose(sink);
    return 1;
}

static int start_up(void)
{
    open_device();
    return 1;
}

int main(int argc, char **argv)
{
    static const struct bench_case cases[] = {
        CASE(start_up),      CASE(launch_wait_1),     CASE(launch_wait_4k),  CASE(launch_wait_256k),
        CASE(launch_stream), CASE(write_launch_read), CASE(map_unmap),       CASE(event_chain),
        CASE(callback),      CASE(command_buffer),    CASE(four_threads),    CASE(temporary_16k),
        CASE(temporary_64m), CASE(fill_copy_128m),    CASE(write_read_128m), CASE(printf_4k),
    };
    const struct bench_case *chosen = chosen_case(argc, argv, cases, COUNT_OF(cases));
    if (chosen->run == start_up) {
        time_once(chosen);
        return EXIT_SUCCESS;
    }
    open_device();
    program = build(source, "");
    counter = zeroed_buffer(MEDIUM * sizeof(int));
    bump = kernel_on(program, "bump", counter);
    time_steadily(chosen);
    expect(int_at(queue, counter, 0), bumps);
}
