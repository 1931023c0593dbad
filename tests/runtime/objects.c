/* Reference counts, lifetimes, wrong handles and the sentences that come with errors. */
#include "support/events.h"
#include <malloc.h>
#include <stdio.h>

static cl_uint queue_references(cl_command_queue of)
{
    cl_uint count;
    assert_ok(clGetCommandQueueInfo(of, CL_QUEUE_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

static cl_uint memory_references(cl_mem of)
{
    cl_uint count;
    assert_ok(clGetMemObjectInfo(of, CL_MEM_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

static void counts_follow_the_application_alone(void **state)
{
    (void)state;
    cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = make_buffer(32, NULL);
    cl_event gate = make_user_event();
    assert_ok(clEnqueueFillBuffer(own, buffer, "x", 1, 0, 32, 1, &gate, NULL));

    uint64_t seed = 1;
    cl_uint expected = 1;
    for (int step = 0; step < 100 || expected > 1; step++) {
        assert_int_equal(queue_references(own), expected);
        assert_int_equal(memory_references(buffer), expected);
        bool retains = expected == 1 || (step < 100 && next_random(&seed) % 3);
        assert_ok(retains ? clRetainCommandQueue(own) : clReleaseCommandQueue(own));
        assert_ok(retains ? clRetainMemObject(buffer) : clReleaseMemObject(buffer));
        expected += retains ? 1 : -1;
    }
    assert_ok(clReleaseCommandQueue(own) | clReleaseMemObject(buffer));
    /* The command still holds both, so these are refused rather than destroying them under it. */
    assert_status(clReleaseCommandQueue(own), CL_INVALID_COMMAND_QUEUE);
    assert_status(clReleaseMemObject(buffer), CL_INVALID_MEM_OBJECT);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE) | clReleaseEvent(gate));
}

static void count_memory(cl_mem memory, void *counter)
{
    (void)memory;
    count_call(counter);
}

static void a_command_keeps_a_buffer_alive_and_an_argument_does_not(void **state)
{
    (void)state;
    static atomic_int destroyed;
    cl_kernel kernel = build_kernel("kernel void set(global int *p) { *p = 1; }", "", "set");
    cl_event gate = make_user_event();
    for (int is_enqueued = 0; is_enqueued < 2; is_enqueued++) {
        cl_mem buffer = make_buffer(sizeof(int), NULL);
        assert_ok(clSetMemObjectDestructorCallback(buffer, count_memory, &destroyed));
        assert_ok(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
        if (is_enqueued)
            assert_ok(clEnqueueTask(queue, kernel, 1, &gate, NULL));
        assert_ok(clReleaseMemObject(buffer));
        assert_int_equal(destroyed, 1);
    }
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_true(reaches(&destroyed, 2));
    assert_ok(clReleaseEvent(gate) | clReleaseKernel(kernel));
}

static void a_command_keeps_the_user_event_that_it_waits_for(void **state)
{
    (void)state;
    cl_event gate = make_user_event();
    assert_ok(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
    assert_ok(clReleaseEvent(gate));
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_ok(clFinish(queue));
}

static int destruction_order;

static void append_digit(cl_context dying, void *digit)
{
    (void)dying;
    destruction_order = destruction_order * 10 + *(int *)digit;
}

static void a_context_outlives_its_objects(void **state)
{
    (void)state;
    cl_context own = clCreateContextFromType(NULL, CL_DEVICE_TYPE_DEFAULT, NULL, NULL, NULL);
    assert_ok(clSetContextDestructorCallback(own, append_digit, &(int){1}));
    assert_ok(clSetContextDestructorCallback(own, append_digit, &(int){2}));
    cl_command_queue own_queue = clCreateCommandQueue(own, device, 0, NULL);
    cl_event event = clCreateUserEvent(own, NULL);
    assert_ok(clReleaseContext(own) | clReleaseCommandQueue(own_queue));
    assert_int_equal(destruction_order, 0);
    assert_ok(clReleaseEvent(event));
    assert_int_equal(destruction_order, 21);
}

static void use_contexts(int count)
{
    for (int i = 0; i < count; i++) {
        cl_context own = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
        cl_command_queue own_queue = clCreateCommandQueue(own, device, 0, NULL);
        cl_event event;
        assert_ok(clEnqueueMarker(own_queue, &event) | clWaitForEvents(1, &event));
        for (int turn = i; turn < i + 3; turn++)
            assert_ok(turn % 3 == 0   ? clReleaseContext(own)
                      : turn % 3 == 1 ? clReleaseEvent(event)
                                      : clReleaseCommandQueue(own_queue));
    }
}

static void memory_is_flat_over_many_contexts(void **state)
{
    (void)state;
    use_contexts(1000);
    size_t before = mallinfo2().uordblks;
    use_contexts(20000);
    assert_true(mallinfo2().uordblks < before + (256 << 10));
}

static void a_handle_of_the_wrong_kind_is_refused(void **state)
{
    (void)state;
    void *wrong = context;
    assert_status(clGetPlatformInfo(wrong, CL_PLATFORM_NAME, 0, NULL, NULL), CL_INVALID_PLATFORM);
    assert_status(clGetDeviceInfo(wrong, CL_DEVICE_NAME, 0, NULL, NULL), CL_INVALID_DEVICE);
    assert_status(clRetainContext((void *)queue), CL_INVALID_CONTEXT);
    assert_status(clFinish(wrong), CL_INVALID_COMMAND_QUEUE);
    assert_status(clReleaseEvent(wrong), CL_INVALID_EVENT);
    assert_status(clWaitForEvents(1, (cl_event *)&wrong), CL_INVALID_EVENT);
    assert_status(clEnqueueMarkerWithWaitList(queue, 1, (cl_event *)&wrong, NULL),
                  CL_INVALID_EVENT_WAIT_LIST);
    assert_status(clEnqueueMarkerWithWaitList(queue, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
}

enum { MESSAGE_BYTES = 256 };

static void keep_message(const char *message, const void *detail, size_t detail_size, void *copy)
{
    (void)detail, (void)detail_size;
    snprintf(copy, MESSAGE_BYTES, "%s", message);
}

static void an_error_reaches_the_callback_as_a_sentence(void **state)
{
    (void)state;
    char message[MESSAGE_BYTES] = "";
    cl_context own = clCreateContext(NULL, 1, &device, keep_message, message, NULL);
    assert_status(clGetContextInfo(own, CL_CONTEXT_DEVICES, 1, &(char){0}, NULL), CL_INVALID_VALUE);
    assert_string_equal(message, "CL_INVALID_VALUE: the answer needs 8 bytes, but there is room for 1");

    cl_command_queue own_queue = clCreateCommandQueue(own, device, 0, NULL);
    cl_event foreign = make_user_event();
    assert_status(clEnqueueBarrierWithWaitList(own_queue, 1, &foreign, NULL), CL_INVALID_CONTEXT);
    assert_contains(message, "event 0 of the list belongs to another context");
    assert_ok(clReleaseEvent(foreign) | clReleaseCommandQueue(own_queue) | clReleaseContext(own));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_follow_the_application_alone),
        cmocka_unit_test(a_command_keeps_a_buffer_alive_and_an_argument_does_not),
        cmocka_unit_test(a_command_keeps_the_user_event_that_it_waits_for),
        cmocka_unit_test(a_context_outlives_its_objects),
        cmocka_unit_test(memory_is_flat_over_many_contexts),
        cmocka_unit_test(a_handle_of_the_wrong_kind_is_refused),
        cmocka_unit_test(an_error_reaches_the_callback_as_a_sentence),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
