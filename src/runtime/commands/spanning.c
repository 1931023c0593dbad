/* In each further queue, one empty command goes before the spanning one and another waits for it. */
#include "runtime/commands/spanning.h"
#include "runtime/core/error.h"
#include "runtime/core/event.h"
#include <stdlib.h>

static cl_int enqueue_stand_in(cl_command_queue queue, cl_command_type type, cl_event awaited,
                               cl_event *event)
{
    struct command *command = command_create_empty(type);
    if (!command)
        return FAIL_NO_MEMORY(queue->context);
    return schedule_enqueue(&queue->schedule, command, awaited != NULL, &awaited, URGENCY_SOON, event);
}

/* `waits` starts with a gate and the application's events, and has room for one from each further queue. */
static cl_int enqueue_all(cl_uint queue_count, const cl_command_queue *queues, struct command *command,
                          cl_uint own_count, cl_event *waits, cl_event *event)
{
    const cl_command_type type = command->type;
    cl_int status = CL_SUCCESS;
    cl_uint count = own_count;
    for (cl_uint i = 1; i < queue_count && status == CL_SUCCESS; i++) {
        status = enqueue_stand_in(queues[i], type, NULL, &waits[count]);
        count += status == CL_SUCCESS;
    }
    if (status == CL_SUCCESS)
        status = schedule_enqueue(&queues[0]->schedule, command, count, waits, URGENCY_SOON, event);
    else
        command_destroy(command);
    while (count > own_count)
        object_release(&waits[--count]->object);
    for (cl_uint i = 1; i < queue_count && status == CL_SUCCESS; i++) {
        cl_event after; /* with none, being skipped would count as a failure of its own */
        status = enqueue_stand_in(queues[i], type, *event, &after);
        if (status == CL_SUCCESS)
            object_release(&after->object);
    }
    return status;
}

/* Nothing may come between a queue's two stand-ins. Queues are taken in the order of their addresses. */
static void exclude_others(cl_uint queue_count, const cl_command_queue *queues, bool excludes)
{
    for (uintptr_t last = 0;;) {
        cl_command_queue next = NULL;
        for (cl_uint i = 0; i < queue_count; i++)
            if ((uintptr_t)queues[i] > last && (!next || (uintptr_t)queues[i] < (uintptr_t)next))
                next = queues[i];
        if (!next)
            return;
        schedule_exclude_others(&next->schedule, excludes);
        last = (uintptr_t)next;
    }
}

static void mark_spanning(cl_event event, cl_uint queue_count, const cl_command_queue *queues)
{
    event->spans_queues = true;
    for (cl_uint i = 0; i < queue_count; i++)
        event->hides_times |= !(queues[i]->flags & CL_QUEUE_PROFILING_ENABLE);
}

cl_int enqueue_across(cl_uint queue_count, const cl_command_queue *queues, struct command *command,
                      cl_uint wait_count, const cl_event *wait_list, cl_event *event_out)
{
    cl_event *waits = (cl_event *)calloc((size_t)wait_count + queue_count, sizeof *waits);
    /* The gate keeps the command from running unless all of its parts could be enqueued. */
    cl_event gate = waits ? event_create_user(queues[0]->context) : NULL, event = NULL;
    if (!gate) {
        free((void *)waits);
        command_destroy(command);
        return FAIL_NO_MEMORY(queues[0]->context);
    }
    waits[0] = gate;
    for (cl_uint i = 0; i < wait_count; i++)
        waits[1 + i] = wait_list[i];
    exclude_others(queue_count, queues, true);
    cl_int status = enqueue_all(queue_count, queues, command, 1 + wait_count, waits, &event);
    exclude_others(queue_count, queues, false);
    if (status == CL_SUCCESS)
        event->has_handle = event_out != NULL;
    schedule_complete_user_event(gate, status);
    object_release(&gate->object);
    free((void *)waits);
    if (status == CL_SUCCESS && event_out) {
        mark_spanning(event, queue_count, queues);
        *event_out = event;
    } else if (event) {
        object_release(&event->object);
    }
    return status;
}
