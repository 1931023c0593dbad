/* When commands run, and what a failure reaches. */
#include "support/events.h"
#include <pthread.h>

enum {
    UNORDERED = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
    FAILED_INPUT = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
};

static void user_event_holds_back_an_ordered_queue(void **state)
{
    (void)state;
    atomic_int calls = 0;
    cl_event gate = make_user_event();
    cl_event first = enqueue_call(queue, count_call, &calls, gate);
    cl_event second = enqueue_call(queue, count_call, &calls, NULL);
    assert_ok(clFlush(queue));
    assert_int_equal(status_of(gate), CL_SUBMITTED);
    assert_int_equal(status_of(second), CL_QUEUED);
    assert_int_equal(calls, 0);

    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_true(reaches(&calls, 2));
    assert_status(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
    assert_ok(clFinish(queue));
    release_events(gate, first, second);
}

static void barrier_holds_back_an_unordered_queue_and_marker_does_not(void **state)
{
    (void)state;
    atomic_int calls = 0;
    cl_command_queue unordered = make_queue(UNORDERED);
    cl_event gate = make_user_event(), marker;
    cl_event gated = enqueue_call(unordered, count_call, &calls, gate);
    assert_ok(clEnqueueMarkerWithWaitList(unordered, 0, NULL, &marker));
    cl_event overtaking = enqueue_call(unordered, count_call, &calls, NULL);
    assert_ok(clEnqueueBarrierWithWaitList(unordered, 0, NULL, NULL));
    cl_event behind = enqueue_call(unordered, count_call, &calls, NULL);

    assert_ok(clWaitForEvents(1, &overtaking));
    assert_int_equal(calls, 1);
    assert_int_equal(status_of(marker), CL_QUEUED);
    assert_int_equal(status_of(behind), CL_QUEUED);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_ok(clWaitForEvents(1, &behind));
    assert_int_equal(calls, 3);
    assert_int_equal(status_of(marker), CL_COMPLETE);
    release_events(gate, gated, marker, overtaking, behind);
    assert_ok(clReleaseCommandQueue(unordered));
}

static void failure_reaches_dependents_and_spares_the_rest(void **state)
{
    (void)state;
    atomic_int skipped = 0, spared = 0;
    cl_command_queue other = make_queue(UNORDERED);
    cl_event gate = make_user_event();
    cl_event direct = enqueue_call(queue, count_call, &skipped, gate);
    cl_event indirect = enqueue_call(other, count_call, &skipped, direct);
    cl_event unrelated = enqueue_call(queue, count_call, &spared, NULL);

    assert_ok(clSetUserEventStatus(gate, -7));
    assert_status(clWaitForEvents(1, &indirect), FAILED_INPUT);
    assert_int_equal(status_of(gate), -7);
    assert_int_equal(status_of(direct), FAILED_INPUT);
    assert_ok(clWaitForEvents(1, &unrelated));

    cl_mem buffer = make_buffer(sizeof(int), NULL);
    int untouched = 5;
    assert_status(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(int), &untouched, 1, &gate, NULL),
                  FAILED_INPUT);
    assert_int_equal(untouched, 5);
    assert_int_equal(skipped, 0);
    assert_int_equal(spared, 1);
    release_events(gate, direct, indirect, unrelated);
    assert_ok(clReleaseMemObject(buffer) | clReleaseCommandQueue(other));
}

static void *fail_event(void *event)
{
    clSetUserEventStatus(event, -1);
    return NULL;
}

static void count_callback(cl_event event, cl_int status, void *counter)
{
    (void)event, (void)status;
    count_call(counter);
}

static void two_failures_at_once_complete_a_command_once(void **state)
{
    (void)state;
    enum { ROUNDS = 100 };
    static atomic_int completions;
    for (int round = 0; round < ROUNDS; round++) {
        cl_event gates[] = {make_user_event(), make_user_event()}, marker;
        assert_ok(clEnqueueMarkerWithWaitList(queue, 2, gates, &marker));
        assert_ok(clSetEventCallback(marker, CL_COMPLETE, count_callback, &completions));
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, fail_event, gates[0]), 0);
        fail_event(gates[1]);
        assert_status(clWaitForEvents(1, &marker), FAILED_INPUT);
        pthread_join(thread, NULL);
        release_events(gates[0], gates[1], marker);
    }
    assert_true(reaches(&completions, ROUNDS));
    assert_int_equal(completions, ROUNDS);
}

static void unflushed_commands_start_by_themselves(void **state)
{
    (void)state;
    atomic_int calls = 0;
    for (int i = 1; i <= 50; i++) {
        release_events(enqueue_call(queue, count_call, &calls, NULL));
        assert_true(reaches(&calls, i));
    }
}

static void await_host(void *flag)
{
    reaches(flag, 1);
    count_call(flag);
}

static void a_wait_does_not_run_what_it_does_not_need(void **state)
{
    (void)state;
    atomic_int flag = 0, calls = 0;
    cl_command_queue unordered = make_queue(UNORDERED);
    cl_event waiting_for_host = enqueue_call(unordered, await_host, &flag, NULL);
    cl_event needed = enqueue_call(unordered, count_call, &calls, NULL);
    cl_event goal = enqueue_call(queue, count_call, &calls, needed);
    assert_ok(clWaitForEvents(1, &goal));
    assert_int_equal(atomic_fetch_add(&flag, 1), 0);
    assert_ok(clFinish(unordered));
    release_events(waiting_for_host, needed, goal);
    assert_ok(clReleaseCommandQueue(unordered));
}

/* Recursion along the chain would overflow a stack, and a search along it would never end. */
static void a_long_chain_across_queues_fails_to_its_end(void **state)
{
    (void)state;
    cl_command_queue queues[] = {make_queue(0), make_queue(UNORDERED), make_queue(UNORDERED)};
    cl_event gate = make_user_event(), last = gate;
    assert_ok(clRetainEvent(gate));
    for (int i = 0; i < 300000; i++) {
        cl_event next;
        assert_ok(clEnqueueMarkerWithWaitList(queues[i / 5 % 3], 1, &last, &next));
        assert_ok(clReleaseEvent(last));
        last = next;
    }
    for (size_t i = 0; i < COUNT_OF(queues); i++)
        assert_ok(clReleaseCommandQueue(queues[i]));
    assert_ok(clSetUserEventStatus(gate, -1));
    assert_status(clWaitForEvents(1, &last), FAILED_INPUT);
    release_events(gate, last);
}

static void profiled_times_are_in_order_on_the_host_clock(void **state)
{
    (void)state;
    atomic_int calls = 0;
    cl_command_queue profiled = make_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_ulong earlier, later;
    cl_event gate = make_user_event();
    assert_ok(clGetHostTimer(device, &earlier));
    cl_event event = enqueue_call(profiled, count_call, &calls, gate);
    assert_status(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof later, &later, NULL),
                  CL_PROFILING_INFO_NOT_AVAILABLE);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE) | clFinish(profiled));
    for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE; name++) {
        assert_ok(clGetEventProfilingInfo(event, name, sizeof later, &later, NULL));
        assert_true(earlier <= later);
        earlier = later;
    }
    assert_ok(clGetHostTimer(device, &later));
    assert_true(earlier <= later);
    release_events(gate, event);
    assert_ok(clReleaseCommandQueue(profiled));
}

static void a_semaphore_orders_queues_whichever_side_comes_first(void **state)
{
    (void)state;
    __typeof__(clCreateSemaphoreWithPropertiesKHR) *create =
        extension_function("clCreateSemaphoreWithPropertiesKHR");
    __typeof__(clEnqueueWaitSemaphoresKHR) *wait = extension_function("clEnqueueWaitSemaphoresKHR");
    __typeof__(clEnqueueSignalSemaphoresKHR) *signal = extension_function("clEnqueueSignalSemaphoresKHR");
    __typeof__(clReleaseSemaphoreKHR) *release = extension_function("clReleaseSemaphoreKHR");
    cl_command_queue other = make_queue(0);
    cl_semaphore_khr semaphore =
        create(context, (cl_properties[]){CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, 0}, NULL);

    for (int round = 0; round < 4; round++) {
        bool waits_first = round & 1, fails = round & 2;
        cl_event gate = make_user_event(), waited;
        if (waits_first)
            assert_ok(wait(other, 1, &semaphore, NULL, 0, NULL, &waited));
        assert_ok(signal(queue, 1, &semaphore, NULL, 1, &gate, NULL));
        if (!waits_first)
            assert_ok(wait(other, 1, &semaphore, NULL, 0, NULL, &waited));
        assert_int_equal(status_of(waited), CL_QUEUED);
        assert_ok(clSetUserEventStatus(gate, fails ? -1 : CL_COMPLETE));
        assert_status(clWaitForEvents(1, &waited), fails ? FAILED_INPUT : CL_SUCCESS);
        assert_status(clFinish(queue), fails ? CL_OUT_OF_RESOURCES : CL_SUCCESS);
        release_events(gate, waited);
    }

    /* With the waits enqueued ahead, each signal lets one through. */
    cl_event waits[3];
    for (size_t i = 0; i < COUNT_OF(waits); i++)
        assert_ok(wait(other, 1, &semaphore, NULL, 0, NULL, &waits[i]));
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        assert_int_equal(status_of(waits[i]), CL_QUEUED);
        assert_ok(signal(queue, 1, &semaphore, NULL, 0, NULL, NULL));
        assert_ok(clWaitForEvents(1, &waits[i]));
        release_events(waits[i]);
    }
    assert_ok(release(semaphore) | clReleaseCommandQueue(other));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(user_event_holds_back_an_ordered_queue),
        cmocka_unit_test(barrier_holds_back_an_unordered_queue_and_marker_does_not),
        cmocka_unit_test(failure_reaches_dependents_and_spares_the_rest),
        cmocka_unit_test(two_failures_at_once_complete_a_command_once),
        cmocka_unit_test(unflushed_commands_start_by_themselves),
        cmocka_unit_test(a_wait_does_not_run_what_it_does_not_need),
        cmocka_unit_test(a_long_chain_across_queues_fails_to_its_end),
        cmocka_unit_test(profiled_times_are_in_order_on_the_host_clock),
        cmocka_unit_test(a_semaphore_orders_queues_whichever_side_comes_first),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
