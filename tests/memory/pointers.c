/* Shared virtual memory and unified shared memory. */
#include "support/events.h"
#include <sched.h>
#include <string.h>

#define EXTENSION(name) ((name##_fn)extension_function(#name))

static void host_and_kernel_meet_in_system_memory(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(
        SOURCE(kernel void answer(global atomic_int * turn) {
            atomic_store_explicit(turn, 1, memory_order_release, memory_scope_all_svm_devices);
            while (atomic_load_explicit(turn, memory_order_acquire, memory_scope_all_svm_devices) != 2)
                ;
            atomic_store_explicit(turn, 3, memory_order_release, memory_scope_all_svm_devices);
        }),
        "-cl-std=CL3.0", "answer");
    atomic_int turn = 0;
    assert_ok(clSetKernelArgSVMPointer(kernel, 0, &turn));
    assert_ok(enqueue_range(kernel, RANGE(1, 0)) | clFlush(queue));
    while (turn != 1)
        sched_yield();
    turn = 2;
    assert_ok(clFinish(queue));
    assert_int_equal(turn, 3);
    assert_ok(clReleaseKernel(kernel));
}

static void svm_commands_stay_inside_their_allocation(void **state)
{
    (void)state;
    int *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 4 * sizeof(int), 4096), copy[5] = {0};
    assert_int_equal((uintptr_t)shared % 4096, 0);
    assert_ok(clEnqueueSVMMemFill(queue, shared, &(int){7}, sizeof(int), 4 * sizeof(int), 0, NULL, NULL));
    assert_ok(clEnqueueSVMMemcpy(queue, CL_TRUE, copy, shared + 1, 3 * sizeof(int), 0, NULL, NULL));
    assert_memory_equal(copy, ((int[]){7, 7, 7, 0, 0}), sizeof copy);
    assert_status(clEnqueueSVMMemcpy(queue, CL_TRUE, shared, copy, sizeof copy, 0, NULL, NULL),
                  CL_INVALID_VALUE);
    assert_status(clEnqueueSVMMemcpy(queue, CL_TRUE, shared, shared + 1, 8, 0, NULL, NULL),
                  CL_MEM_COPY_OVERLAP);
    assert_null(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof copy, shared, NULL));
    assert_null(clSVMAlloc(context, CL_MEM_SVM_ATOMICS, 4, 0));
    assert_null(clSVMAlloc(context, 0, 4, 3));
    assert_ok(clEnqueueSVMFree(queue, 1, (void *[]){shared}, NULL, NULL, 0, NULL, NULL) | clFinish(queue));
}

static uint64_t query(const void *pointer, cl_mem_info_intel name)
{
    uint64_t value = 0;
    assert_ok(EXTENSION(clGetMemAllocInfoINTEL)(context, pointer, name, sizeof value, &value, NULL));
    return value;
}

static void queries_find_the_allocation_around_a_pointer(void **state)
{
    (void)state;
    const cl_mem_properties_intel placed[] = {CL_MEM_ALLOC_FLAGS_INTEL,
                                              CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL, 0};
    char *host = EXTENSION(clHostMemAllocINTEL)(context, NULL, 100, 0, NULL);
    char *shared = EXTENSION(clSharedMemAllocINTEL)(context, device, placed, 1 << 20, 64, NULL);
    assert_int_equal(query(host + 99, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_HOST_INTEL);
    assert_int_equal(query(host + 100, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);
    assert_ptr_equal(query(shared + 5000, CL_MEM_ALLOC_BASE_PTR_INTEL), shared);
    assert_ptr_equal(query(shared, CL_MEM_ALLOC_DEVICE_INTEL), device);
    assert_int_equal(query(shared, CL_MEM_ALLOC_SIZE_INTEL), 1 << 20);
    assert_int_equal(query(shared, CL_MEM_ALLOC_FLAGS_INTEL), placed[1]);

    assert_status(EXTENSION(clMemFreeINTEL)(context, host + 1), CL_INVALID_VALUE);
    assert_ok(EXTENSION(clMemFreeINTEL)(context, host) | EXTENSION(clMemFreeINTEL)(context, shared));
    assert_status(EXTENSION(clMemFreeINTEL)(context, host), CL_INVALID_VALUE);
    assert_int_equal(query(shared, CL_MEM_ALLOC_SIZE_INTEL), 0);
}

static void bad_allocations_name_the_broken_rule(void **state)
{
    (void)state;
    clDeviceMemAllocINTEL_fn allocate = EXTENSION(clDeviceMemAllocINTEL);
    const cl_mem_properties_intel placed[] = {CL_MEM_ALLOC_FLAGS_INTEL,
                                              CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL, 0};
    cl_int status;
    assert_null(allocate(context, NULL, NULL, 8, 0, &status));
    assert_status(status, CL_INVALID_DEVICE);
    assert_null(allocate(context, device, placed, 8, 0, &status));
    assert_status(status, CL_INVALID_PROPERTY);
    assert_null(allocate(context, device, NULL, 8, 24, &status));
    assert_status(status, CL_INVALID_VALUE);
    assert_null(allocate(context, device, NULL, 0, 0, &status));
    assert_status(status, CL_INVALID_BUFFER_SIZE);
}

static void a_blocking_free_waits_for_commands(void **state)
{
    (void)state;
    enum { ITEMS = 1000 };
    cl_kernel kernel = build_kernel(
        SOURCE(kernel void add(global int *data) { data[get_global_id(0)] += get_global_id(0); }), "", "add");
    int *data = EXTENSION(clDeviceMemAllocINTEL)(context, device, NULL, ITEMS * sizeof(int), 0, NULL),
        result[ITEMS] = {0};
    assert_ok(
        EXTENSION(clEnqueueMemFillINTEL)(queue, data, &(int){5}, sizeof(int), sizeof result, 0, NULL, NULL));
    assert_ok(EXTENSION(clEnqueueMigrateMemINTEL)(queue, data, sizeof result, 0, 0, NULL, NULL));
    assert_ok(EXTENSION(clEnqueueMemAdviseINTEL)(queue, data, sizeof result, 0, 0, NULL, NULL));
    assert_ok(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, 0, data));
    assert_ok(enqueue_range(kernel, RANGE(ITEMS, 0)));
    assert_ok(EXTENSION(clEnqueueMemcpyINTEL)(queue, CL_FALSE, result, data, sizeof result, 0, NULL, NULL));
    assert_ok(EXTENSION(clMemBlockingFreeINTEL)(context, data));
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(result[i], 5 + i);
    assert_ok(clReleaseKernel(kernel));
}

static void unified_frees_leave_other_memory_alone(void **state)
{
    (void)state;
    int *shared = clSVMAlloc(context, 0, sizeof(int), 0), local;
    assert_status(EXTENSION(clMemFreeINTEL)(context, shared), CL_INVALID_VALUE);
    assert_status(EXTENSION(clMemBlockingFreeINTEL)(context, shared), CL_INVALID_VALUE);
    assert_status(EXTENSION(clMemBlockingFreeINTEL)(context, &local), CL_INVALID_VALUE);
    assert_ok(EXTENSION(clMemBlockingFreeINTEL)(context, NULL));
    assert_ok(
        clEnqueueSVMMigrateMem(queue, 1, (const void *[]){shared}, &(size_t){sizeof(int)}, 0, 0, NULL, NULL));
    clSVMFree(context, shared);
}

/* The kernel copies an int from an address that it finds in memory. */
static cl_kernel make_follower(int *const *link, int *result)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void follow(global ulong * link, global int *result) {
                                        *result = *(global int *)*link;
                                    }),
                                    "", "follow");
    assert_ok(clSetKernelArgSVMPointer(kernel, 0, (const void *)link) |
              clSetKernelArgSVMPointer(kernel, 1, result));
    return kernel;
}

static void a_blocking_free_waits_for_declared_indirect_use(void **state)
{
    (void)state;
    int *data = EXTENSION(clHostMemAllocINTEL)(context, NULL, sizeof(int), 0, NULL), result = 0;
    *data = 7;
    cl_kernel kernel = make_follower(&data, &result);
    assert_ok(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, sizeof(cl_bool),
                                  &(cl_bool){CL_TRUE}));
    assert_ok(enqueue_range(kernel, RANGE(1, 0)));
    assert_ok(EXTENSION(clMemBlockingFreeINTEL)(context, data));
    assert_int_equal(result, 7);
    assert_ok(clReleaseKernel(kernel));
}

static void a_blocking_free_neither_waits_for_other_commands_nor_pulls_memory_from_them(void **state)
{
    (void)state;
    enum { SIZE = 256 };
    const cl_command_queue_properties orders[] = {0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        cl_command_queue gated = make_queue(orders[i]);
        int *data = EXTENSION(clHostMemAllocINTEL)(context, NULL, SIZE, 0, NULL), result = 0, copy = 0,
            filled = 0;
        *data = 7;
        cl_kernel kernel = make_follower(&data, &result);
        cl_event gate = make_user_event();
        assert_ok(EXTENSION(clEnqueueMemcpyINTEL)(gated, CL_FALSE, &copy, data, sizeof copy, 0, NULL, NULL));
        assert_ok(clEnqueueSVMMemFill(gated, &filled, "\1", 1, 1, 1, &gate, NULL));
        assert_ok(clEnqueueTask(gated, kernel, 1, &gate, NULL));

        assert_ok(EXTENSION(clMemBlockingFreeINTEL)(context, data));
        assert_int_equal(copy, 7);
        assert_int_equal(query(data, CL_MEM_ALLOC_SIZE_INTEL), 0);
        void *next = memset(EXTENSION(clHostMemAllocINTEL)(context, NULL, SIZE, 0, NULL), -1, SIZE);

        assert_ok(clSetUserEventStatus(gate, CL_COMPLETE) | clFinish(gated));
        assert_int_equal(result, 7);
        assert_int_equal(filled, 1);
        assert_ok(EXTENSION(clMemFreeINTEL)(context, next));
        assert_ok(clReleaseEvent(gate) | clReleaseKernel(kernel) | clReleaseCommandQueue(gated));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(host_and_kernel_meet_in_system_memory),
        cmocka_unit_test(svm_commands_stay_inside_their_allocation),
        cmocka_unit_test(queries_find_the_allocation_around_a_pointer),
        cmocka_unit_test(bad_allocations_name_the_broken_rule),
        cmocka_unit_test(a_blocking_free_waits_for_commands),
        cmocka_unit_test(unified_frees_leave_other_memory_alone),
        cmocka_unit_test(a_blocking_free_waits_for_declared_indirect_use),
        cmocka_unit_test(a_blocking_free_neither_waits_for_other_commands_nor_pulls_memory_from_them),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
