/* The one path by which a command is enqueued or recorded. */
#include "api/submit.h"
#include "api/handles.h"
#include "runtime/core/queue_faults.h"
#include "runtime/core/wait.h"

cl_int check_host_queue(cl_command_queue queue)
{
    if (!object_is(queue, OBJECT_QUEUE))
        return invalid_handle(OBJECT_QUEUE);
    if (queue->flags & CL_QUEUE_ON_DEVICE)
        return FAIL(queue->context, CL_INVALID_COMMAND_QUEUE, "only kernels can use a queue on the device");
    return CL_SUCCESS;
}

cl_int check_events(cl_context context, cl_int invalid, cl_uint count, const cl_event *events)
{
    for (cl_uint i = 0; i < count; i++) {
        if (!object_is(events[i], OBJECT_EVENT))
            return FAIL(context, invalid, "entry %u of the list is not an event, or has been released", i);
        if (events[i]->context != context)
            return FAIL(context, CL_INVALID_CONTEXT, "event %u of the list belongs to another context", i);
    }
    return CL_SUCCESS;
}

cl_int submission_check(const struct submission *to)
{
    cl_int status = check_host_queue(to->queue);
    if (status != CL_SUCCESS || (!to->wait_count && !to->wait_list))
        return status;
    cl_context context = to->queue->context;
    status = check_list(context, CL_INVALID_EVENT_WAIT_LIST, "the wait list", to->wait_count, to->wait_list);
    if (status != CL_SUCCESS)
        return status;
    return check_events(context, CL_INVALID_EVENT_WAIT_LIST, to->wait_count, to->wait_list);
}

cl_int check_none_failed(const struct submission *to)
{
    for (cl_uint i = 0; i < to->wait_count; i++)
        if (to->wait_list[i]->status < 0)
            return FAIL(to->queue->context, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                        "event %u of the wait list has failed", i);
    return CL_SUCCESS;
}

cl_int report_fault(cl_context context, cl_int fault)
{
    if (fault == CL_SUCCESS)
        return CL_SUCCESS;
    return FAIL(context, fault == CL_OUT_OF_HOST_MEMORY ? fault : CL_OUT_OF_RESOURCES,
                "a command that this call waited for failed with status %d", fault);
}

static cl_int enqueue_and_wait(const struct submission *to, struct command *command)
{
    cl_event event;
    cl_int status =
        schedule_enqueue(&to->queue->schedule, command, to->wait_count, to->wait_list, URGENCY_NONE, &event);
    if (status != CL_SUCCESS)
        return status;
    status = wait_for_event(event);
    cl_int fault = faults_take(event);
    if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        status = FAIL(event->context, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                      "the command did not run, because an event in its wait list failed");
    else
        status = report_fault(event->context, fault);
    if (to->event && status == CL_SUCCESS)
        *to->event = event;
    else
        object_release(&event->object);
    return status;
}

cl_int submit(const struct submission *to, struct command *command)
{
    if (!command)
        return FAIL_NO_MEMORY(to->queue->context);
    if (to->recording) {
        to->recording->command = command;
        return CL_SUCCESS;
    }
    if (to->blocking)
        return enqueue_and_wait(to, command);
    return schedule_enqueue(&to->queue->schedule, command, to->wait_count, to->wait_list, URGENCY_SOON,
                            to->event);
}
