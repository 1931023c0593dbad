/* Making and destroying events. */
#include "runtime/core/event.h"
#include "util/blocks.h"
#include "util/clock.h"
#include <string.h>

static size_t event_size(cl_uint dependency_count)
{
    return sizeof(struct _cl_event) + dependency_count * sizeof(struct dependency);
}

static struct object *owner_of(cl_event event)
{
    return event->schedule->queue ? &event->schedule->queue->object : &event->context->object;
}

static void destroy(struct object *object)
{
    cl_event event = (cl_event)object;
    struct object *owner = owner_of(event);
    block_free(event, event_size(event->dependency_count));
    object_drop(owner);
}

static cl_event allocate(cl_context context, struct schedule *schedule, cl_uint dependency_count)
{
    cl_event event = block_allocate(event_size(dependency_count));
    if (!event)
        return NULL;
    memset(event, 0, sizeof *event);
    object_init(&event->object, OBJECT_EVENT, destroy);
    event->context = context;
    event->schedule = schedule;
    event->dependency_count = dependency_count;
    object_hold(owner_of(event));
    return event;
}

cl_event event_create(cl_command_queue queue, struct command *command, cl_uint dependency_count,
                      bool has_reference)
{
    cl_event event = allocate(queue->context, &queue->schedule, dependency_count);
    if (!event)
        return NULL;
    atomic_init(&event->object.counts, has_reference ? OBJECT_ONE_REFERENCE + 1 : 1);
    atomic_init(&event->status, CL_QUEUED);
    atomic_init(&event->command, command);
    event->type = command->type;
    event->is_call = command->ops->calls_application;
    event->has_handle = has_reference;
    event->is_profiled = has_reference && queue->flags & CL_QUEUE_PROFILING_ENABLE;
    if (event->is_profiled)
        event->times[MOMENT_QUEUED] = clock_now();
    return event;
}

cl_event event_create_user(cl_context context)
{
    cl_event event = allocate(context, &context->user_events, 0);
    if (event) {
        atomic_init(&event->status, CL_SUBMITTED);
        event->type = CL_COMMAND_USER;
    }
    return event;
}
