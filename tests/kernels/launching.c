/* Ranges, arguments and the errors of a launch. */
#include "support/support.h"
#include <stdlib.h>
#include <string.h>

static const char count_visits[] = SOURCE(kernel void visit(global int *visits) {
    size_t index = 0;
    bool is_consistent = true;
    for (int i = 2; i >= 0; i--) {
        size_t start = get_group_id(i) * get_enqueued_local_size(i);
        is_consistent &= get_global_id(i) == get_global_offset(i) + start + get_local_id(i) &&
                         get_local_size(i) == min(get_enqueued_local_size(i), get_global_size(i) - start);
        index = index * get_global_size(i) + get_global_id(i) - get_global_offset(i);
    }
    visits[index] += is_consistent ? 1 : 100;
});

static struct range random_range(uint64_t *seed, bool has_local_size)
{
    struct range range = {0};
    unsigned dimensions = next_random(seed) % 3 + 1;
    for (unsigned i = 0; i < dimensions; i++) {
        range.global[i] = next_random(seed) % (dimensions == 1 ? 5000 : 40) + 1;
        range.local[i] = has_local_size ? next_random(seed) % 16 + 1 : 0;
        range.offset[i] = next_random(seed) % 4 ? next_random(seed) % 9 : (size_t)5 << 30;
    }
    return range;
}

static void check_random_ranges(const char *options, bool has_local_size)
{
    cl_kernel kernel = build_kernel(count_visits, options, "visit");
    uint64_t seed = 1;
    for (int trial = 0; trial < 60; trial++) {
        struct range range = random_range(&seed, has_local_size && trial % 2);
        size_t items = range.global[0] * (range.global[1] ?: 1) * (range.global[2] ?: 1);
        int *visits = calloc(items, sizeof *visits);
        run_kernel(kernel, range, BYTES(visits, items * sizeof *visits));
        for (size_t i = 0; i < items; i++)
            assert_int_equal(visits[i], 1);
        free(visits);
    }
    assert_ok(clReleaseKernel(kernel));
}

static void every_work_item_runs_once(void **state)
{
    (void)state;
    check_random_ranges("-cl-std=CL3.0", true);
    check_random_ranges("-cl-std=CLC++2021", true);
    check_random_ranges("-cl-std=CL3.0 -cl-uniform-work-group-size", false);
}

static void a_bad_launch_gets_its_error(void **state)
{
    (void)state;
    cl_program program = build_program(SOURCE(kernel void any(int n, local int *shared) {} kernel
                                              __attribute__((reqd_work_group_size(4, 1, 1))) void fixed(){}),
                                       NULL);
    cl_kernel any = make_kernel(program, "any"), fixed = make_kernel(program, "fixed");
    assert_status(clSetKernelArg(any, 2, sizeof(int), &(int){0}), CL_INVALID_ARG_INDEX);
    assert_status(clSetKernelArg(any, 0, sizeof(long), &(long){0}), CL_INVALID_ARG_SIZE);
    assert_status(clSetKernelArg(any, 0, sizeof(int), NULL), CL_INVALID_ARG_VALUE);
    assert_status(clSetKernelArg(any, 1, sizeof(int), &(int){0}), CL_INVALID_ARG_VALUE);
    assert_ok(clSetKernelArg(any, 0, sizeof(int), &(int){0}));
    assert_status(enqueue_range(any, RANGE(8, 4)), CL_INVALID_KERNEL_ARGS);
    assert_ok(clSetKernelArg(any, 1, SIZE_MAX, NULL));
    assert_status(enqueue_range(any, RANGE(8, 4)), CL_OUT_OF_RESOURCES);
    assert_ok(clSetKernelArg(any, 1, sizeof(int), NULL));
    assert_status(enqueue_range(any, RANGE(8, 3)), CL_INVALID_WORK_GROUP_SIZE);
    assert_status(enqueue_range(any, (struct range){{128, 128}, {128, 128}, {0}}),
                  CL_INVALID_WORK_GROUP_SIZE);
    assert_status(enqueue_range(any, (struct range){.global = {8}, .offset = {SIZE_MAX}}),
                  CL_INVALID_GLOBAL_OFFSET);
    assert_status(enqueue_range(any, (struct range){.global = {SIZE_MAX, 2}}), CL_INVALID_GLOBAL_WORK_SIZE);
    assert_status(enqueue_range(fixed, RANGE(8, 8)), CL_INVALID_WORK_GROUP_SIZE);
    assert_ok(enqueue_range(fixed, RANGE(8, 0)));
    assert_ok(clEnqueueNDRangeKernel(queue, any, 1, NULL, &(size_t){0}, NULL, 0, NULL, NULL));
    assert_ok(clFinish(queue));
    assert_ok(clReleaseKernel(any) | clReleaseKernel(fixed) | clReleaseProgram(program));
}

static void a_launch_and_a_clone_keep_the_arguments_that_they_had(void **state)
{
    (void)state;
    cl_kernel kernel =
        build_kernel("kernel void append(global int *p, int n) { *p = *p * 10 + n; }", NULL, "append");
    cl_mem digits = make_buffer(sizeof(int), NULL);
    cl_event gate = clCreateUserEvent(context, NULL);
    assert_ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), &digits) |
              clSetKernelArg(kernel, 1, sizeof(int), &(int){1}));
    cl_kernel clone = clCloneKernel(kernel, NULL);
    assert_ok(clEnqueueTask(queue, kernel, 1, &gate, NULL));
    assert_ok(clSetKernelArg(kernel, 1, sizeof(int), &(int){2}));
    assert_ok(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    assert_ok(clEnqueueTask(queue, clone, 0, NULL, NULL));
    assert_ok(clReleaseKernel(kernel) | clReleaseKernel(clone));
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE) | clReleaseEvent(gate));
    int result;
    read_buffer(digits, sizeof result, &result);
    assert_int_equal(result, 121);
    assert_ok(clReleaseMemObject(digits));
}

static void large_private_arrays_run_in_the_largest_group(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(SOURCE(kernel void deep(global int *p) {
                                        int own[4096];
                                        int id = get_global_id(0);
                                        own[p[id]] = id;
                                        own[4095] = 1;
                                        barrier(CLK_GLOBAL_MEM_FENCE);
                                        p[id] = own[p[id]] + own[4095 - p[id]];
                                    }),
                                    NULL, "deep");
    size_t items;
    assert_ok(clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE, sizeof items, &items, NULL));
    int *values = calloc(items, sizeof *values);
    run_kernel(kernel, RANGE(items, items), BYTES(values, items * sizeof *values));
    for (size_t i = 0; i < items; i++)
        assert_int_equal(values[i], i + 1);
    free(values);
    assert_ok(clReleaseKernel(kernel));
}

struct native_arguments {
    int value;
    int *target;
};

static void store_value(void *data)
{
    const struct native_arguments *arguments = data;
    *arguments->target = arguments->value;
}

static void a_native_kernel_sees_buffers_as_pointers(void **state)
{
    (void)state;
    cl_mem buffer = make_buffer(sizeof(int), NULL);
    struct native_arguments arguments = {7, NULL};
    const void *place = (const void *)&arguments.target;
    assert_ok(clEnqueueNativeKernel(queue, store_value, &arguments, sizeof arguments, 1, &buffer, &place, 0,
                                    NULL, NULL));
    arguments.value = 0;
    read_buffer(buffer, sizeof(int), &arguments.value);
    assert_int_equal(arguments.value, 7);
    assert_ok(clReleaseMemObject(buffer));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_work_item_runs_once),
        cmocka_unit_test(a_bad_launch_gets_its_error),
        cmocka_unit_test(a_launch_and_a_clone_keep_the_arguments_that_they_had),
        cmocka_unit_test(large_private_arrays_run_in_the_largest_group),
        cmocka_unit_test(a_native_kernel_sees_buffers_as_pointers),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
