/* Command-buffers that span queues and sub-devices, and their remapped copies. */
#include "support/command_buffers.h"
#include <pthread.h>
#include <stdlib.h>

/* Each device has its own `calls`. */
static const char source[] = SOURCE(
    global int calls; kernel void append(global int *p, int digit) {
        p[0] = p[0] * 10 + digit;
        p[1] = ++calls;
    }

    kernel void count_slowly(volatile global int *p) {
        int before = p[0];
        for (int i = 0; i < 5000; i++)
            p[1] = 0;
        p[0] = before + 1;
    });

static struct command_buffer_functions khr;
static cl_device_id parts[2];
static cl_context both;
static cl_command_queue queues[2];
static cl_kernel append;
static cl_mem results;

static int start(void **state)
{
    int status = open_device(state);
    khr = find_command_buffer_functions();
    return status;
}

static int set_up(void **state)
{
    (void)state;
    cl_int status;
    const char *text = source;
    assert_ok(clCreateSubDevices(device, (cl_device_partition_property[]){CL_DEVICE_PARTITION_EQUALLY, 1, 0},
                                 2, parts, NULL));
    both = clCreateContext(NULL, 2, parts, NULL, NULL, &status);
    assert_ok(status);
    for (int i = 0; i < 2; i++)
        queues[i] = clCreateCommandQueue(both, parts[i], i ? 0 : CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_program program = clCreateProgramWithSource(both, 1, &text, NULL, NULL);
    assert_ok(clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
    append = make_kernel(program, "append");
    results = clCreateBuffer(both, CL_MEM_COPY_HOST_PTR, 2 * sizeof(int), (int[2]){0}, NULL);
    return clSetKernelArg(append, 0, sizeof results, &results) | clReleaseProgram(program);
}

static int tear_down(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++)
        assert_ok(clFinish(queues[i]) | clReleaseCommandQueue(queues[i]) | clReleaseDevice(parts[i]));
    return clReleaseKernel(append) | clReleaseMemObject(results) | clReleaseContext(both);
}

static cl_mutable_command_khr record(cl_command_buffer_khr commands, cl_command_queue on, int digit,
                                     cl_sync_point_khr after)
{
    cl_mutable_command_khr handle;
    assert_ok(clSetKernelArg(append, 1, sizeof digit, &digit));
    assert_ok(khr.ndrange(commands, on, NULL, append, 1, NULL, &(size_t){1}, NULL, after != 0,
                          after ? &after : NULL, NULL, &handle));
    return handle;
}

/* Appends 1 on the first device, then 2 and 3 on the second. Gives the last command's handle. */
static cl_command_buffer_khr make_commands(cl_mutable_command_khr *last)
{
    cl_properties properties[] = {CL_COMMAND_BUFFER_FLAGS_KHR,
                                  CL_COMMAND_BUFFER_MUTABLE_KHR | WEFT_COMMAND_BUFFER_DEVICE_SIDE_SYNC_KHR,
                                  0};
    cl_command_buffer_khr commands = khr.create(2, queues, properties, NULL);
    record(commands, queues[0], 1, 0);
    record(commands, queues[1], 2, 1);
    assert_ok(khr.barrier(commands, queues[1], NULL, 0, NULL, NULL, NULL));
    *last = record(commands, queues[1], 3, 0);
    assert_ok(khr.finalize(commands));
    return commands;
}

static void assert_results(cl_command_queue on, int digits, int calls)
{
    int got[2];
    assert_ok(clEnqueueReadBuffer(on, results, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
    assert_int_equal(got[0], digits);
    assert_int_equal(got[1], calls);
}

static void a_replay_keeps_the_order_of_each_queue(void **state)
{
    (void)state;
    cl_mutable_command_khr last;
    cl_command_buffer_khr commands = make_commands(&last);
    cl_event gate = clCreateUserEvent(both, NULL), replay;
    assert_ok(
        clEnqueueFillBuffer(queues[1], results, &(int){9}, sizeof(int), 0, sizeof(int), 1, &gate, NULL));
    assert_ok(khr.enqueue(0, NULL, commands, 0, NULL, &replay));
    assert_ok(clFlush(queues[0]) | clSetUserEventStatus(gate, CL_COMPLETE));
    assert_results(queues[1], 9123, 2);

    cl_command_queue owner;
    assert_ok(clGetEventInfo(replay, CL_EVENT_COMMAND_QUEUE, sizeof owner, &owner, NULL));
    assert_null(owner);
    assert_status(
        clGetEventProfilingInfo(replay, CL_PROFILING_COMMAND_END, sizeof(cl_ulong), &(cl_ulong){0}, NULL),
        CL_PROFILING_INFO_NOT_AVAILABLE);
    assert_ok(clReleaseEvent(gate) | clReleaseEvent(replay) | khr.release(commands));
}

enum { ROUNDS = 20000 };

static void *launch_directly(void *kernel)
{
    for (int i = 0; i < ROUNDS; i++)
        assert_ok(clEnqueueTask(queues[1], kernel, 0, NULL, NULL) | (i % 4 ? 0 : clFinish(queues[1])));
    return NULL;
}

static void another_threads_command_cannot_run_beside_a_replay(void **state)
{
    (void)state;
    cl_program program;
    assert_ok(clGetKernelInfo(append, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
    cl_kernel count = make_kernel(program, "count_slowly");
    assert_ok(clSetKernelArg(count, 0, sizeof results, &results));
    cl_command_buffer_khr commands = khr.create(2, queues, NULL, NULL);
    assert_ok(
        khr.ndrange(commands, queues[1], NULL, count, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL, NULL));
    assert_ok(khr.finalize(commands));
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, launch_directly, count), 0);
    for (int i = 0; i < ROUNDS; i++)
        assert_ok(khr.enqueue(0, NULL, commands, 0, NULL, NULL) | clFinish(queues[0]));
    pthread_join(other, NULL);
    assert_results(queues[1], 2 * ROUNDS, 0);
    assert_ok(khr.release(commands) | clReleaseKernel(count));
}

static void a_remapped_copy_uses_the_new_devices_and_changes_alone(void **state)
{
    (void)state;
    cl_int status;
    cl_mutable_command_khr last, copied;
    cl_command_buffer_khr commands = make_commands(&last);
    cl_command_buffer_khr swapped = khr.remap(
        commands, CL_FALSE, 2, (cl_command_queue[]){queues[1], queues[0]}, 1, &last, &copied, &status);
    assert_ok(status);
    const struct weft_mutable_dispatch_config change = {
        .command = copied,
        .num_args = 1,
        .arg_list = &(cl_mutable_dispatch_arg_khr){1, sizeof(int), &(int){7}}};
    assert_ok(khr.update(swapped, 1, &(cl_uint){WEFT_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR},
                         &(const void *){&change}));
    assert_ok(khr.enqueue(0, NULL, commands, 0, NULL, NULL) | khr.enqueue(0, NULL, swapped, 0, NULL, NULL));
    assert_results(queues[0], 123127, 3);

    cl_command_buffer_khr merged = khr.remap(commands, CL_TRUE, 1, queues, 0, NULL, NULL, &status);
    assert_ok(status | khr.release(commands) | khr.release(swapped));
    assert_ok(khr.enqueue(0, NULL, merged, 0, NULL, NULL) | khr.release(merged));
    assert_results(queues[0], 123127123, 6);
}

static void queues_that_do_not_fit_are_refused(void **state)
{
    (void)state;
    cl_int status;
    assert_null(khr.create(2, (cl_command_queue[]){queues[0], queue}, NULL, &status));
    assert_status(status, CL_INVALID_CONTEXT);
    cl_command_buffer_khr commands = khr.create(2, queues, NULL, NULL);
    assert_status(khr.barrier(commands, NULL, NULL, 0, NULL, NULL, NULL), CL_INVALID_COMMAND_QUEUE);
    assert_status(khr.barrier(commands, queue, NULL, 0, NULL, NULL, NULL), CL_INVALID_CONTEXT);
    assert_ok(khr.finalize(commands));
    assert_status(khr.enqueue(1, queues, commands, 0, NULL, NULL), CL_INVALID_VALUE);
    assert_status(khr.enqueue(2, (cl_command_queue[]){queues[1], queues[0]}, commands, 0, NULL, NULL),
                  CL_INVALID_DEVICE);
    assert_null(khr.remap(commands, CL_FALSE, 1, queues, 0, NULL, NULL, &status));
    assert_status(status, CL_INVALID_VALUE);
    assert_ok(khr.release(commands));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_replay_keeps_the_order_of_each_queue, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_remapped_copy_uses_the_new_devices_and_changes_alone, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(another_threads_command_cannot_run_beside_a_replay, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(queues_that_do_not_fit_are_refused, set_up, tear_down),
    };
    setenv("WEFT_THREADS", "2", 1);
    return cmocka_run_group_tests(tests, start, close_device);
}
