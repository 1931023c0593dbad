/* What tests of ordering need. */
#include "support/events.h"
#include <time.h>
#include <unistd.h>

cl_event make_user_event(void)
{
    cl_int status;
    cl_event event = clCreateUserEvent(context, &status);
    assert_ok(status);
    return event;
}

cl_int status_of(cl_event event)
{
    cl_int status;
    assert_ok(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

struct call {
    void (*function)(void *);
    void *data;
};

static void make_call(void *argument)
{
    const struct call *call = argument;
    call->function(call->data);
}

cl_event enqueue_call(cl_command_queue on, void (*function)(void *), void *data, cl_event after)
{
    cl_event event;
    struct call call = {function, data};
    assert_ok(clEnqueueNativeKernel(on, make_call, &call, sizeof call, 0, NULL, NULL, after != NULL,
                                    after ? &after : NULL, &event));
    return event;
}

void count_call(void *counter)
{
    atomic_fetch_add((atomic_int *)counter, 1);
}

bool reaches(atomic_int *counter, int value)
{
    for (time_t deadline = time(NULL) + 60; *counter < value && time(NULL) < deadline;)
        usleep(100);
    return *counter >= value;
}

void release_event_list(const cl_event *events)
{
    while (*events)
        assert_ok(clReleaseEvent(*events++));
}
