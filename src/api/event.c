/* The entry points of events, markers and barriers. */
#include "api/handles.h"
#include "api/info.h"
#include "api/submit.h"
#include "runtime/core/callbacks.h"
#include "runtime/core/wait.h"
#include "runtime/core/watched_command.h"
#include "runtime/watch/leaks.h"

cl_event clCreateUserEvent(cl_context context, cl_int *errcode_ret)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return result_or_null(NULL, invalid_handle(OBJECT_CONTEXT), errcode_ret);
    cl_event event = event_create_user(context);
    if (event)
        leaks_watch(&event->object, "a user event");
    return result_or_null(event, event ? CL_SUCCESS : FAIL_NO_MEMORY(context), errcode_ret);
}

cl_int clSetUserEventStatus(cl_event event, cl_int status)
{
    if (!object_is(event, OBJECT_EVENT))
        return invalid_handle(OBJECT_EVENT);
    if (event->type != CL_COMMAND_USER)
        return FAIL(event->context, CL_INVALID_EVENT, "only a user event's status can be set");
    if (status > CL_COMPLETE)
        return FAIL(event->context, CL_INVALID_VALUE, "the status %d is neither CL_COMPLETE nor negative",
                    status);
    if (IS_WATCHED(checks_api) && !event_is_finished(event))
        event->operation = order_set_user_event();
    if (!schedule_complete_user_event(event, status))
        return FAIL(event->context, CL_INVALID_OPERATION, "the event's status has already been set");
    return CL_SUCCESS;
}

cl_int clRetainEvent(cl_event event)
{
    return retain_handle(event, OBJECT_EVENT);
}

cl_int clReleaseEvent(cl_event event)
{
    return release_handle(event, OBJECT_EVENT);
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    if (!count || !events)
        return FAIL(NULL, CL_INVALID_VALUE, "there are no events to wait for");
    if (!object_is(events[0], OBJECT_EVENT))
        return invalid_handle(OBJECT_EVENT);
    cl_context context = events[0]->context;
    cl_int status = check_events(context, CL_INVALID_EVENT, count, events);
    if (status != CL_SUCCESS)
        return status;
    cl_int fault, worst = wait_for_events(count, events, &fault);
    if (worst < 0)
        return FAIL(context, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an event ended with status %d",
                    worst);
    return report_fault(context, fault);
}

cl_int clSetEventCallback(cl_event event, cl_int trigger, event_function *function, void *user_data)
{
    if (!object_is(event, OBJECT_EVENT))
        return invalid_handle(OBJECT_EVENT);
    if (!function)
        return FAIL(event->context, CL_INVALID_VALUE, "the callback is NULL");
    if (trigger != CL_SUBMITTED && trigger != CL_RUNNING && trigger != CL_COMPLETE)
        return FAIL(event->context, CL_INVALID_VALUE, "%d is not a status that can have a callback", trigger);
    return callbacks_add(event, trigger, function, user_data) ? CL_SUCCESS : FAIL_NO_MEMORY(event->context);
}

/* An application that polls is waiting, so what it waits for must not wait for a flush. */
static cl_int poll_status(cl_event event)
{
    cl_int status = event->status;
    if (status > CL_RUNNING)
        schedule_flush(event->schedule);
    else if (status <= CL_COMPLETE)
        watch_finished(event);
    return status;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *value, size_t *size_ret)
{
    if (!object_is(event, OBJECT_EVENT))
        return invalid_handle(OBJECT_EVENT);
    const struct info_request *request = &(struct info_request){event->context, size, value, size_ret};
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
        return INFO(request, cl_command_queue, event->spans_queues ? NULL : event->schedule->queue);
    case CL_EVENT_CONTEXT:
        return INFO(request, cl_context, event->context);
    case CL_EVENT_COMMAND_TYPE:
        return INFO(request, cl_command_type, event->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        return INFO(request, cl_int, poll_status(event));
    case CL_EVENT_REFERENCE_COUNT:
        return INFO(request, cl_uint, object_references(&event->object));
    default:
        return info_unknown(request, name);
    }
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void *value,
                               size_t *size_ret)
{
    if (!object_is(event, OBJECT_EVENT))
        return invalid_handle(OBJECT_EVENT);
    const struct info_request *request = &(struct info_request){event->context, size, value, size_ret};
    cl_uint moment = name - CL_PROFILING_COMMAND_QUEUED; /* the names are in the order of enum moment */
    if (moment >= MOMENT_COUNT)
        return info_unknown(request, name);
    if (!event->is_profiled || event->hides_times)
        return FAIL(event->context, CL_PROFILING_INFO_NOT_AVAILABLE,
                    "the event is not from a profiling queue");
    if (poll_status(event) != CL_COMPLETE)
        return FAIL(event->context, CL_PROFILING_INFO_NOT_AVAILABLE, "the command has not completed");
    return INFO(request, cl_ulong, event->times[moment]);
}

static cl_int enqueue_empty(cl_command_type type, struct submission to)
{
    cl_int status = submission_check(&to);
    return status == CL_SUCCESS ? submit(&to, command_create_empty(type)) : status;
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count, const cl_event *wait_list,
                                   cl_event *event)
{
    return enqueue_empty(CL_COMMAND_MARKER, submission(queue, false, wait_count, wait_list, event));
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count, const cl_event *wait_list,
                                    cl_event *event)
{
    return enqueue_empty(CL_COMMAND_BARRIER, submission(queue, false, wait_count, wait_list, event));
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
    if (object_is(queue, OBJECT_QUEUE) && !event)
        return FAIL(queue->context, CL_INVALID_VALUE, "there is nowhere to put the marker's event");
    return clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
}

cl_int clEnqueueBarrier(cl_command_queue queue)
{
    return clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    cl_int status = check_host_queue(queue);
    if (status != CL_SUCCESS)
        return status;
    if (!count || !events)
        return FAIL(queue->context, CL_INVALID_VALUE, "there are no events to wait for");
    status = check_events(queue->context, CL_INVALID_EVENT, count, events);
    return status == CL_SUCCESS ? clEnqueueBarrierWithWaitList(queue, count, events, NULL) : status;
}
