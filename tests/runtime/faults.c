/* A command that fails by itself, perhaps with no event, is reported by the waits that cover it. */
#include "support/events.h"

/* Its child waits for an event that nobody can set. */
static const char source[] = SOURCE(kernel void doomed(void) {
    clk_event_t never = create_user_event();
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, &never, NULL,
                   ^{
                   });
});

static cl_kernel doomed;
static cl_command_queue on_device;
static cl_mem buffer;

static void enqueue_doomed(cl_command_queue on, cl_event *event)
{
    assert_ok(clEnqueueTask(on, doomed, 0, NULL, event));
}

static cl_event enqueue_fill(cl_command_queue on, cl_event after)
{
    cl_event event;
    assert_ok(clEnqueueFillBuffer(on, buffer, "x", 1, 0, 1, after != NULL, after ? &after : NULL, &event));
    return event;
}

static cl_int wait_and_release(cl_event event)
{
    cl_int status = clWaitForEvents(1, &event);
    release_events(event);
    return status;
}

static cl_int blocking_read(cl_command_queue on)
{
    return clEnqueueReadBuffer(on, buffer, CL_TRUE, 0, 1, &(char){0}, 0, NULL, NULL);
}

static cl_int wait_for_later_command(cl_command_queue on)
{
    return wait_and_release(enqueue_fill(on, NULL));
}

static cl_int wait_for_marker(cl_command_queue on)
{
    cl_event marker;
    assert_ok(clEnqueueMarkerWithWaitList(on, 0, NULL, &marker));
    return wait_and_release(marker);
}

static void every_kind_of_wait_reports_it_and_the_queue_goes_on(void **state)
{
    (void)state;
    cl_int (*const waits[])(cl_command_queue) = {clFinish, blocking_read, wait_for_later_command,
                                                 wait_for_marker};
    for (size_t first = 0; first < COUNT_OF(waits); first++) {
        enqueue_doomed(queue, NULL);
        assert_status(waits[first](queue), CL_OUT_OF_RESOURCES);
        for (size_t later = 0; later < COUNT_OF(waits); later++)
            assert_ok(waits[later](queue));
    }
}

static void an_event_after_it_keeps_reporting_and_one_before_it_never_does(void **state)
{
    (void)state;
    cl_event before = enqueue_fill(queue, NULL);
    enqueue_doomed(queue, NULL);
    cl_event after = enqueue_fill(queue, NULL);
    assert_ok(wait_and_release(before));
    assert_status(clFinish(queue), CL_OUT_OF_RESOURCES);
    assert_int_equal(status_of(after), CL_COMPLETE);
    assert_status(wait_and_release(after), CL_OUT_OF_RESOURCES);
}

static void out_of_order_only_waits_that_cover_it_report_it(void **state)
{
    (void)state;
    cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event failed;
    enqueue_doomed(unordered, &failed);
    while (status_of(failed) >= 0)
        continue;
    assert_ok(wait_for_later_command(unordered));
    assert_status(wait_for_marker(unordered), CL_OUT_OF_RESOURCES);
    assert_status(wait_and_release(failed), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_ok(clFinish(unordered) | clReleaseCommandQueue(unordered));
}

/* Each step of one queue waits for the other's, and the host only ever waits on the second. */
static void it_reaches_other_queues_but_does_not_circle_for_ever(void **state)
{
    (void)state;
    cl_command_queue second = make_queue(0);
    cl_event last = NULL;
    enqueue_doomed(queue, NULL);
    for (int step = 0; step < 4; step++) {
        cl_event first = enqueue_fill(queue, last);
        release_events(last);
        last = enqueue_fill(second, first);
        release_events(first);
        assert_status(clFinish(second), step ? CL_SUCCESS : CL_OUT_OF_RESOURCES);
    }
    release_events(last);
    assert_status(clFinish(queue), CL_OUT_OF_RESOURCES);
    assert_ok(clReleaseCommandQueue(second));
}

static void await_unreported(cl_event event)
{
    while (status_of(event) > CL_COMPLETE)
        continue;
}

static void a_wait_for_one_failure_does_not_hide_a_later_one(void **state)
{
    (void)state;
    for (int is_repeated = 0; is_repeated < 2; is_repeated++) {
        cl_event first, second;
        enqueue_doomed(queue, &first);
        if (is_repeated)
            assert_int_not_equal(clWaitForEvents(1, &first), CL_SUCCESS);
        enqueue_doomed(queue, &second);
        await_unreported(second);
        assert_int_not_equal(wait_and_release(first), CL_SUCCESS);
        assert_status((is_repeated ? clFinish : blocking_read)(queue), CL_OUT_OF_RESOURCES);
        assert_ok(clFinish(queue));
        release_events(second);
    }
}

/* One event comes after two failures. One of those is reported, and then many that have nothing to do with
 * it. */
static void reports_of_other_failures_do_not_stop_it(void **state)
{
    (void)state;
    for (int reported = 0; reported < 2; reported++) {
        cl_command_queue failing[2] = {make_queue(0), make_queue(0)}, joining = make_queue(0);
        cl_event after[2], both;
        for (int i = 0; i < 2; i++) {
            enqueue_doomed(failing[i], NULL);
            await_unreported(after[i] = enqueue_fill(failing[i], NULL));
        }
        assert_ok(clEnqueueMarkerWithWaitList(joining, 2, after, &both));
        await_unreported(both);
        assert_status(clFinish(failing[reported]), CL_OUT_OF_RESOURCES);
        for (int i = 0; i < 200; i++) {
            enqueue_doomed(queue, NULL);
            assert_status(clFinish(queue), CL_OUT_OF_RESOURCES);
        }
        assert_status(wait_and_release(enqueue_fill(queue, both)), CL_OUT_OF_RESOURCES);
        assert_ok(wait_and_release(enqueue_fill(queue, both)));
        release_events(after[0], after[1], both);
        assert_ok(clReleaseCommandQueue(failing[0]) | clReleaseCommandQueue(failing[1]) |
                  clReleaseCommandQueue(joining));
    }
}

static void a_finished_barrier_passes_it_on(void **state)
{
    (void)state;
    cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event barrier;
    enqueue_doomed(unordered, NULL);
    assert_ok(clEnqueueBarrierWithWaitList(unordered, 0, NULL, &barrier));
    await_unreported(barrier);
    assert_status(wait_for_later_command(unordered), CL_OUT_OF_RESOURCES);
    assert_ok(wait_for_later_command(unordered));
    assert_ok(blocking_read(unordered));
    assert_ok(clReleaseEvent(barrier) | clReleaseCommandQueue(unordered));
}

static void a_semaphore_passes_it_on(void **state)
{
    (void)state;
    clCreateSemaphoreWithPropertiesKHR_fn create =
        clGetExtensionFunctionAddressForPlatform(platform, "clCreateSemaphoreWithPropertiesKHR");
    clEnqueueSignalSemaphoresKHR_fn signal =
        clGetExtensionFunctionAddressForPlatform(platform, "clEnqueueSignalSemaphoresKHR");
    clEnqueueWaitSemaphoresKHR_fn wait =
        clGetExtensionFunctionAddressForPlatform(platform, "clEnqueueWaitSemaphoresKHR");
    clReleaseSemaphoreKHR_fn release =
        clGetExtensionFunctionAddressForPlatform(platform, "clReleaseSemaphoreKHR");
    cl_semaphore_khr semaphore =
        create(context, (cl_properties[]){CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, 0}, NULL);
    cl_command_queue consumer = make_queue(0);
    enqueue_doomed(queue, NULL);
    for (int round = 0; round < 2; round++) {
        assert_ok(signal(queue, 1, &semaphore, NULL, 0, NULL, NULL));
        assert_ok(wait(consumer, 1, &semaphore, NULL, 0, NULL, NULL));
        assert_status(blocking_read(consumer), round ? CL_SUCCESS : CL_OUT_OF_RESOURCES);
    }
    assert_status(clFinish(queue), CL_OUT_OF_RESOURCES);

    cl_event failed, skipped_wait;
    enqueue_doomed(queue, &failed);
    assert_ok(signal(queue, 1, &semaphore, NULL, 1, &failed, NULL));
    assert_ok(wait(consumer, 1, &semaphore, NULL, 0, NULL, &skipped_wait));
    assert_status(blocking_read(consumer), CL_OUT_OF_RESOURCES);
    assert_ok(clFinish(consumer));
    assert_status(clFinish(queue), CL_OUT_OF_RESOURCES);
    release_events(failed, skipped_wait);
    assert_ok(release(semaphore) | clReleaseCommandQueue(consumer));
}

static void failures_that_were_each_waited_for_are_settled(void **state)
{
    (void)state;
    cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for (int missed = 0; missed < 2; missed++) {
        cl_event failed[3];
        for (int i = 0; i < 3; i++) {
            enqueue_doomed(unordered, &failed[i]);
            await_unreported(failed[i]);
        }
        for (int i = 2; i >= missed; i--)
            assert_int_not_equal(clWaitForEvents(1, &failed[i]), CL_SUCCESS);
        assert_status(blocking_read(unordered), missed ? CL_OUT_OF_RESOURCES : CL_SUCCESS);
        release_events(failed[0], failed[1], failed[2]);
    }
    assert_ok(clReleaseCommandQueue(unordered));
}

static void a_skipped_command_without_an_event_is_reported_once(void **state)
{
    (void)state;
    cl_event gate = make_user_event();
    assert_ok(clEnqueueFillBuffer(queue, buffer, "x", 1, 0, 1, 1, &gate, NULL));
    assert_ok(clSetUserEventStatus(gate, -1));
    assert_status(blocking_read(queue), CL_OUT_OF_RESOURCES);
    assert_ok(clFinish(queue) | clReleaseEvent(gate));
}

static void a_skipped_command_is_reported_though_its_cause_was(void **state)
{
    (void)state;
    cl_command_queue second = make_queue(0);
    cl_event inputs[2] = {make_user_event()};
    enqueue_doomed(queue, &inputs[1]);
    await_unreported(inputs[1]);
    assert_ok(clEnqueueFillBuffer(second, buffer, "x", 1, 0, 1, 2, inputs, NULL));
    assert_status(clFinish(queue), CL_OUT_OF_RESOURCES);
    assert_ok(clSetUserEventStatus(inputs[0], CL_COMPLETE));
    assert_status(blocking_read(second), CL_OUT_OF_RESOURCES);
    assert_ok(clFinish(second));
    release_events(inputs[0], inputs[1]);
    assert_ok(clReleaseCommandQueue(second));
}

static void a_wait_for_a_dependent_settles_just_what_it_comes_after(void **state)
{
    (void)state;
    cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for (cl_uint listed = 2; listed <= 3; listed++) {
        cl_event failed[3], marker;
        for (int i = 0; i < 3; i++) {
            enqueue_doomed(unordered, &failed[i]);
            await_unreported(failed[i]);
        }
        assert_ok(clEnqueueMarkerWithWaitList(unordered, listed, failed + 3 - listed, &marker));
        assert_int_not_equal(wait_and_release(marker), CL_SUCCESS);
        assert_status(blocking_read(unordered), listed < 3 ? CL_OUT_OF_RESOURCES : CL_SUCCESS);
        release_events(failed[0], failed[1], failed[2]);
    }
    assert_ok(clReleaseCommandQueue(unordered));
}

/* A new buffer of the same size tends to get both the old one's handle and its memory. */
static void a_released_argument_is_not_mistaken_for_its_successor(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel("kernel void k(global int *p) { *p = 1; }", "", "k");
    for (size_t size = 16; size <= 16 << 20; size *= 16) {
        cl_mem old = make_buffer(size, NULL);
        assert_ok(clSetKernelArg(kernel, 0, sizeof old, &old) | clReleaseMemObject(old));
        cl_mem successor = make_buffer(size, NULL);
        assert_status(clEnqueueTask(queue, kernel, 0, NULL, NULL), CL_INVALID_KERNEL_ARGS);
        cl_kernel clone = clCloneKernel(kernel, NULL);
        assert_status(clEnqueueTask(queue, clone, 0, NULL, NULL), CL_INVALID_KERNEL_ARGS);
        assert_ok(clReleaseKernel(clone) | clReleaseMemObject(successor));
    }
    assert_ok(clReleaseKernel(kernel));
}

static int set_up(void **state)
{
    open_device(state);
    const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES,
        CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    on_device = clCreateCommandQueueWithProperties(context, device, properties, NULL);
    doomed = build_kernel(source, "-cl-std=CL2.0", "doomed");
    buffer = make_buffer(1, NULL);
    return 0;
}

static int tear_down(void **state)
{
    assert_ok(clReleaseKernel(doomed) | clReleaseMemObject(buffer) | clReleaseCommandQueue(on_device));
    return close_device(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_wait_reports_it_and_the_queue_goes_on),
        cmocka_unit_test(an_event_after_it_keeps_reporting_and_one_before_it_never_does),
        cmocka_unit_test(out_of_order_only_waits_that_cover_it_report_it),
        cmocka_unit_test(it_reaches_other_queues_but_does_not_circle_for_ever),
        cmocka_unit_test(a_wait_for_one_failure_does_not_hide_a_later_one),
        cmocka_unit_test(reports_of_other_failures_do_not_stop_it),
        cmocka_unit_test(a_finished_barrier_passes_it_on),
        cmocka_unit_test(a_semaphore_passes_it_on),
        cmocka_unit_test(failures_that_were_each_waited_for_are_settled),
        cmocka_unit_test(a_skipped_command_without_an_event_is_reported_once),
        cmocka_unit_test(a_skipped_command_is_reported_though_its_cause_was),
        cmocka_unit_test(a_wait_for_a_dependent_settles_just_what_it_comes_after),
        cmocka_unit_test(a_released_argument_is_not_mistaken_for_its_successor),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
