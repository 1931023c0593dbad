/* A pointer leads where it leads, by whatever route the kernel came to it. */
#include "support/support.h"
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

enum { ITEMS = 4096, GROUP = 64 };

static const char source[] = SOURCE(
    typedef struct { global int *counts; } view;

    kernel void read_back(global int *counts, global int *out, view same, ulong address) {
        size_t id = get_global_id(0);
        atomic_add(&counts[id], 3);
        out[id] = same.counts[id];
        atomic_add(&counts[id], 4);
        out[id] += 10 * ((global int *)address)[id];
    }

    kernel void ring(global atomic_int *bell, global atomic_int *answers) {
        if (get_global_id(0) != 0)
            return;
        atomic_fetch_add_explicit(bell, 1, memory_order_relaxed);
        for (uint i = 0; !atomic_load_explicit(&answers[i % 2], memory_order_relaxed); i++) {
        }
    }

    kernel void rounded(global const uchar *bytes, global int *out, int steps) {
        global const uchar *at = bytes + get_global_id(0);
        for (int i = 0; i < steps; i++)
            at = __builtin_align_down(at, 8) + 11;
        out[get_global_id(0)] = *at;
    }

    /* Each pointer lies far outside its buffer until the index brings it back. */
    kernel void far(global int *even, global int *odd, long distance) {
        size_t id = get_global_id(0);
        global int *outside = id % 2 ? odd - distance : even - 2 * distance;
        outside[id + (id % 2 ? distance : 2 * distance)] = id;
    }

    kernel void twice(constant int *read, global int *written, global int *out) {
        size_t id = get_global_id(0);
        int before = read[id];
        written[id] = before + 1;
        out[id] = read[id] - before;
    });

static int *shared_zeros(size_t count)
{
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
    return memset(clSVMAlloc(context, flags, count * sizeof(int), 0), 0, count * sizeof(int));
}

static void atomics_are_seen_through_structs_and_integers(void **state)
{
    (void)state;
    static int out[ITEMS];
    static _Alignas(128) int counts[ITEMS];
    int *address = counts;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof counts, counts, NULL);
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "read_back");
    run_kernel(kernel, RANGE(ITEMS, GROUP), VALUE(buffer), ARRAY(out), VALUE(address), VALUE(address));
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(out[i], 73);
    assert_ok(clReleaseKernel(kernel));
    assert_ok(clReleaseMemObject(buffer));
}

static void the_host_sees_an_atomic_while_the_kernel_runs(void **state)
{
    (void)state;
    atomic_int *bell = (atomic_int *)shared_zeros(1), *answers = (atomic_int *)shared_zeros(2);
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "ring");
    assert_ok(clSetKernelArgSVMPointer(kernel, 0, bell));
    assert_ok(clSetKernelArgSVMPointer(kernel, 1, answers));
    assert_ok(enqueue_range(kernel, RANGE(ITEMS, GROUP)));
    assert_ok(clFlush(queue));
    while (!*bell)
        sched_yield();
    answers[1] = 1;
    assert_ok(clFinish(queue));
    assert_int_equal(*bell, 1);
    assert_ok(clReleaseKernel(kernel));
    clSVMFree(context, bell);
    clSVMFree(context, answers);
}

static void a_pointer_may_be_rounded_in_a_loop(void **state)
{
    (void)state;
    static uint8_t bytes[ITEMS + 64];
    static int out[ITEMS];
    int steps = 3;
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = i % 251;
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "rounded");
    run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(bytes), ARRAY(out), VALUE(steps));
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(out[i], bytes[i / 8 * 8 + 27]);
    assert_ok(clReleaseKernel(kernel));
}

static void a_pointer_may_pass_far_outside_its_buffer(void **state)
{
    (void)state;
    static int even[ITEMS], odd[ITEMS];
    int64_t distance = 0x123456789;
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "far");
    run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(even), ARRAY(odd), VALUE(distance));
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal((i % 2 ? odd : even)[i], i);
    assert_ok(clReleaseKernel(kernel));
}

static void a_constant_argument_may_be_written_as_another(void **state)
{
    (void)state;
    static int out[ITEMS];
    cl_mem both = make_buffer(sizeof out, NULL);
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "twice");
    run_kernel(kernel, RANGE(ITEMS, GROUP), VALUE(both), VALUE(both), ARRAY(out));
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(out[i], 1);
    assert_ok(clReleaseKernel(kernel));
    assert_ok(clReleaseMemObject(both));
}

static void a_constant_has_one_address_in_all_kernels(void **state)
{
    (void)state;
    cl_program program = build_program(SOURCE(
                                           constant int table[4] = {1, 2, 3, 4}; constant int *global place;
                                           kernel void leave(global int *out) {
                                               place = table + 2;
                                           } kernel void find(global int *out) { *out = place - table; }),
                                       "-cl-std=CL3.0");
    int out[1] = {0};
    for (int i = 0; i < 2; i++) {
        cl_kernel kernel = make_kernel(program, i ? "find" : "leave");
        run_kernel(kernel, RANGE(1, 1), ARRAY(out));
        assert_ok(clReleaseKernel(kernel));
    }
    assert_int_equal(out[0], 2);
    assert_ok(clReleaseProgram(program));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(atomics_are_seen_through_structs_and_integers),
        cmocka_unit_test(the_host_sees_an_atomic_while_the_kernel_runs),
        cmocka_unit_test(a_pointer_may_be_rounded_in_a_loop),
        cmocka_unit_test(a_pointer_may_pass_far_outside_its_buffer),
        cmocka_unit_test(a_constant_has_one_address_in_all_kernels),
        cmocka_unit_test(a_constant_argument_may_be_written_as_another),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
