/* Device-side enqueue, with the kernels of device_enqueue.cl. REPEATS in the environment makes it a stress
 * test. */
#include "support/support.h"
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS = 1000, SMALL_QUEUE = 64 << 10 };

static char source[1 << 14];
static cl_program program;
static cl_command_queue default_queue, small_queue;

static cl_command_queue make_device_queue(cl_command_queue_properties flags, cl_uint size)
{
    cl_int status;
    const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | flags,
        CL_QUEUE_SIZE, size, 0};
    cl_command_queue created = clCreateCommandQueueWithProperties(context, device, properties, &status);
    assert_ok(status);
    return created;
}

/* Gives the status of the root's event. */
static cl_int run(cl_program from, const char *name, cl_command_queue on, void *data, size_t size)
{
    cl_event done;
    cl_int status;
    cl_kernel kernel = make_kernel(from, name);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, data, NULL);
    assert_ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer) |
              clSetKernelArg(kernel, 1, sizeof(cl_command_queue), &on));
    assert_ok(clEnqueueTask(queue, kernel, 0, NULL, &done));
    clFinish(queue);
    assert_ok(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    assert_ok(clReleaseEvent(done) | clReleaseMemObject(buffer) | clReleaseKernel(kernel));
    return status;
}

static void expect_all_ones(cl_program from, const char *name)
{
    long repeats = getenv("REPEATS") ? strtol(getenv("REPEATS"), NULL, 10) : 20;
    for (long repeat = 0; repeat < repeats; repeat++) {
        int out[ITEMS + 2] = {0};
        assert_ok(run(from, name, small_queue, out, sizeof out));
        for (size_t i = 0; i < COUNT_OF(out); i++)
            assert_int_equal(out[i], 1);
    }
}

static void events_order_children_and_wait_for_grandchildren(void **state)
{
    (void)state;
    expect_all_ones(program, "ordered_by_events");
}

static void blocks_take_local_memory_and_captured_values(void **state)
{
    (void)state;
    expect_all_ones(program, "local_memory_and_captures");
}

static void opencl_c_2_has_it_too(void **state)
{
    (void)state;
    cl_program older = build_program(source, "-cl-std=CL2.0");
    expect_all_ones(older, "ordered_by_events");
    assert_ok(clReleaseProgram(older));
}

static void cxx_for_opencl_has_it_too(void **state)
{
    (void)state;
    cl_program cxx =
        build_program(SOURCE(
                          template<typename T> struct mark {
                              T value;
                              mark() : value(1)
                              {
                              }
                          };
                          global mark<int> one; kernel void marks(global int *out, queue_t queue) {
                              enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1002), ^{
                                out[get_global_id(0)] = one.value;
                              });
                          }),
                      "-cl-std=CLC++2021");
    expect_all_ones(cxx, "marks");
    assert_ok(clReleaseProgram(cxx));
}

static void a_child_is_profiled_to_the_end_of_its_own_children(void **state)
{
    (void)state;
    cl_ulong times[3] = {0};
    assert_ok(run(program, "profiled", small_queue, times, sizeof times));
    assert_true(times[0] > 0 && times[1] > times[0] && times[2] == 1);
}

static void chains_and_trees_fit_a_small_queue(void **state)
{
    (void)state;
    int links = 0, leaves[2] = {0};
    assert_ok(run(program, "chain", small_queue, &links, sizeof links));
    assert_int_equal(links, 100000);
    assert_ok(run(program, "tree", small_queue, leaves, sizeof leaves));
    assert_int_equal(leaves[1], 1 << 12);
}

static void refusals_reach_the_kernel_and_name_their_cause_under_g(void **state)
{
    (void)state;
    static const int causes[] = {-102, -160, -57, -51, -100, -161};
    cl_program debugged = build_program(source, "-cl-std=CL3.0 -g");
    for (int is_debugged = 0; is_debugged < 2; is_debugged++) {
        int out[8] = {0};
        assert_ok(run(is_debugged ? debugged : program, "refused", small_queue, out, sizeof out));
        assert_true(out[0] == out[1] && out[0] > 0);
        for (size_t i = 0; i < COUNT_OF(causes); i++)
            assert_int_equal(out[2 + i], is_debugged ? causes[i] : -101);
    }
    assert_ok(clReleaseProgram(debugged));
}

static void a_descendant_that_fails_or_cannot_start_fails_the_root(void **state)
{
    (void)state;
    for (int gate = -1; gate <= 1; gate++) {
        int out[2] = {0, gate};
        assert_status(run(program, "gated", small_queue, out, sizeof out),
                      gate ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_COMPLETE);
        assert_int_equal(out[0], gate == CL_COMPLETE);
    }
}

static int set_up(void **state)
{
    int result = open_device(state);
    FILE *file = fopen(TESTS_FOLDER "/kernels/device_enqueue.cl", "r");
    assert_true(file && fread(source, 1, sizeof source - 1, file) && fclose(file) == 0);
    default_queue = make_device_queue(CL_QUEUE_ON_DEVICE_DEFAULT, SMALL_QUEUE);
    small_queue = make_device_queue(CL_QUEUE_PROFILING_ENABLE, SMALL_QUEUE);
    program = build_program(source, "-cl-std=CL3.0");
    return result;
}

static int tear_down(void **state)
{
    assert_ok(clReleaseProgram(program) | clReleaseCommandQueue(small_queue) |
              clReleaseCommandQueue(default_queue));
    return close_device(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_order_children_and_wait_for_grandchildren),
        cmocka_unit_test(blocks_take_local_memory_and_captured_values),
        cmocka_unit_test(opencl_c_2_has_it_too),
        cmocka_unit_test(cxx_for_opencl_has_it_too),
        cmocka_unit_test(a_child_is_profiled_to_the_end_of_its_own_children),
        cmocka_unit_test(chains_and_trees_fit_a_small_queue),
        cmocka_unit_test(refusals_reach_the_kernel_and_name_their_cause_under_g),
        cmocka_unit_test(a_descendant_that_fails_or_cannot_start_fails_the_root),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
