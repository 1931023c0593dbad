/* Binary semaphores, and the commands that signal them and wait for them. */
#include "runtime/commands/semaphore.h"
#include "runtime/core/error.h"
#include "runtime/core/queue_faults.h"
#include "runtime/watch/leaks.h"
#include <stdlib.h>

/* The caller gets the list's hold. */
static cl_event take_oldest_gate(cl_semaphore_khr semaphore)
{
    cl_event gate = CONTAINER_OF(semaphore->gates.next, struct _cl_event, ready_link);
    list_remove(&gate->ready_link);
    return gate;
}

static void destroy(struct object *object)
{
    cl_semaphore_khr semaphore = (cl_semaphore_khr)object;
    while (!list_is_empty(&semaphore->gates))
        object_drop(&take_oldest_gate(semaphore)->object);
    object_drop(&semaphore->context->object);
    free(semaphore);
}

cl_semaphore_khr semaphore_create(cl_context context, cl_device_id device)
{
    cl_semaphore_khr semaphore = malloc(sizeof *semaphore);
    if (!semaphore)
        return NULL;
    *semaphore = (struct _cl_semaphore_khr){.context = context, .device = device};
    list_init(&semaphore->gates);
    object_init(&semaphore->object, OBJECT_SEMAPHORE, destroy);
    leaks_watch(&semaphore->object, "a semaphore");
    object_hold(&context->object);
    return semaphore;
}

/* The gate for the next signal or wait, held. NULL if memory is short. */
static cl_event hold_gate(cl_semaphore_khr semaphore, enum semaphore_side side)
{
    cl_event gate;
    short_lock_take(&semaphore->context->lock);
    if (!list_is_empty(&semaphore->gates) && semaphore->ahead != side) {
        gate = take_oldest_gate(semaphore);
    } else if ((gate = event_create_user(semaphore->context))) {
        atomic_init(&gate->object.counts, 2); /* holds, for the list and the caller */
        list_append(&semaphore->gates, &gate->ready_link);
        semaphore->ahead = side;
    }
    short_lock_release(&semaphore->context->lock);
    return gate;
}

/* Undoes hold_gate, but for the hold, when the command could not be enqueued. */
static void give_back_gate(cl_semaphore_khr semaphore, enum semaphore_side side, cl_event gate)
{
    short_lock_take(&semaphore->context->lock);
    if (!list_is_empty(&gate->ready_link)) {
        list_remove(&gate->ready_link);
        object_drop(&gate->object);
    } else if (list_is_empty(&semaphore->gates) || semaphore->ahead != side) {
        object_hold(&gate->object);
        list_append(semaphore->gates.next, &gate->ready_link);
        semaphore->ahead = side == SEMAPHORE_WAIT ? SEMAPHORE_SIGNAL : SEMAPHORE_WAIT;
    }
    short_lock_release(&semaphore->context->lock);
}

struct semaphore_command {
    struct command command;
    cl_uint count;
    struct {
        cl_semaphore_khr semaphore;
        cl_event gate;
    } held[];
};

/* A signal's gates carry the failures and the commands that it comes after, whether or not it runs. */
static void pass_faults(struct command *command, cl_event event)
{
    struct semaphore_command *own = (struct semaphore_command *)command;
    for (cl_uint i = 0; command->type == CL_COMMAND_SEMAPHORE_SIGNAL_KHR && i < own->count; i++) {
        own->held[i].gate->fault = faults_before(event);
        own->held[i].gate->operation = event->operation;
    }
}

static cl_int run(struct command *command, struct execution *execution)
{
    struct semaphore_command *own = (struct semaphore_command *)command;
    bool is_signal = command->type == CL_COMMAND_SEMAPHORE_SIGNAL_KHR;
    pass_faults(command, execution->event);
    for (cl_uint i = 0; i < own->count; i++) {
        own->held[i].semaphore->is_signalled = is_signal;
        if (is_signal)
            schedule_complete_user_event(own->held[i].gate, CL_COMPLETE);
    }
    return CL_SUCCESS;
}

static void destroy_command(struct command *command)
{
    struct semaphore_command *own = (struct semaphore_command *)command;
    for (cl_uint i = 0; i < own->count; i++) {
        /* A signal that never ran passes its failure on. After one that did, this has no effect. */
        if (command->type == CL_COMMAND_SEMAPHORE_SIGNAL_KHR)
            schedule_complete_user_event(own->held[i].gate, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        object_drop(&own->held[i].gate->object);
        object_drop(&own->held[i].semaphore->object);
    }
}

/* Also writes the gates to `gates`, each with a hold for the caller. NULL if memory is short. */
static struct command *create_command(enum semaphore_side side, cl_uint count,
                                      const cl_semaphore_khr *semaphores, cl_event *gates)
{
    static const struct command_ops ops = {.run = run, .skip = pass_faults, .destroy = destroy_command};
    cl_command_type type =
        side == SEMAPHORE_SIGNAL ? CL_COMMAND_SEMAPHORE_SIGNAL_KHR : CL_COMMAND_SEMAPHORE_WAIT_KHR;
    struct semaphore_command *own = command_create(&ops, type, sizeof *own + count * sizeof *own->held);
    if (!own)
        return NULL;
    for (own->count = 0; own->count < count; own->count++) {
        cl_semaphore_khr semaphore = own->held[own->count].semaphore = semaphores[own->count];
        if (!(gates[own->count] = own->held[own->count].gate = hold_gate(semaphore, side))) {
            command_destroy(&own->command);
            return NULL;
        }
        object_hold(&gates[own->count]->object);
        object_hold(&semaphore->object);
    }
    return &own->command;
}

cl_int semaphores_enqueue(cl_command_queue queue, enum semaphore_side side, cl_uint count,
                          const cl_semaphore_khr *semaphores, cl_uint wait_count, const cl_event *wait_list,
                          cl_event *event)
{
    cl_event *events = calloc((size_t)wait_count + count, sizeof *events);
    struct command *command = events ? create_command(side, count, semaphores, events + wait_count) : NULL;
    for (cl_uint i = 0; command && i < wait_count; i++)
        events[i] = wait_list[i];
    cl_uint event_count = side == SEMAPHORE_WAIT ? wait_count + count : wait_count;
    cl_int status = command
                        ? schedule_enqueue(&queue->schedule, command, event_count, events, URGENCY_NOW, event)
                        : FAIL_NO_MEMORY(queue->context);
    for (cl_uint i = 0; events && i < count && events[wait_count + i]; i++) {
        if (status != CL_SUCCESS)
            give_back_gate(semaphores[i], side, events[wait_count + i]);
        object_drop(&events[wait_count + i]->object);
    }
    free(events);
    return status;
}
