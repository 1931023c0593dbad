/* Making and destroying queues, and each device's default queue. */
#include "runtime/core/queue.h"
#include "runtime/core/wait.h"
#include "runtime/core/watched_command.h"
#include "runtime/watch/leaks.h"
#include <stdlib.h>

/* Locks the context, and gives the place of the device's default queue. */
static cl_command_queue *lock_default(cl_context context, cl_device_id device)
{
    short_lock_take(&context->lock);
    return &context->default_device_queues[context_device_index(context, device)];
}

static void destroy(struct object *object)
{
    cl_command_queue queue = (cl_command_queue)object;
    cl_command_queue *place = lock_default(queue->context, queue->device);
    if (*place == queue)
        *place = NULL;
    list_remove(&queue->context_link);
    short_lock_release(&queue->context->lock);

    schedule_destroy(&queue->schedule);
    object_drop(&queue->device->object);
    object_drop(&queue->context->object);
    object_drop_weakly(object);
}

cl_command_queue queue_create(cl_context context, cl_device_id device, cl_command_queue_properties flags)
{
    cl_command_queue queue = calloc(1, sizeof *queue);
    if (!queue)
        return NULL;
    object_init(&queue->object, OBJECT_QUEUE, destroy);
    leaks_watch(&queue->object, "a command-queue");
    object_hold(&context->object);
    object_hold(&device->object);
    queue->context = context;
    queue->device = device;
    queue->flags = flags;
    queue->priority = queue->throttle = HINT_MEDIUM;
    schedule_init(&queue->schedule, queue);
    short_lock_take(&context->lock);
    list_append(&context->queues, &queue->context_link);
    short_lock_release(&context->lock);
    return queue;
}

/* Adds to the counts of a queue that its context knows, unless it is already being destroyed. */
static bool keep_alive(cl_command_queue queue, uint64_t amount)
{
    uint64_t counts = queue ? queue->object.counts : 0;
    while (counts && !atomic_compare_exchange_weak(&queue->object.counts, &counts, counts + amount))
        continue;
    return counts != 0;
}

/* The next queue in the context's list after `link`, held, or NULL. */
static cl_command_queue hold_next(cl_context context, const struct list *link)
{
    cl_command_queue next = NULL;
    short_lock_take(&context->lock);
    for (link = link->next; link != &context->queues && !next; link = link->next) {
        cl_command_queue queue = CONTAINER_OF(link, struct _cl_command_queue, context_link);
        next = keep_alive(queue, 1) ? queue : NULL;
    }
    short_lock_release(&context->lock);
    return next;
}

/* A command that has run is gone, and its event is about to complete. */
static bool may_use(cl_event event, const struct box *bytes)
{
    const struct command *command = event->command;
    return command ? command_uses(command, bytes) : !event->is_call;
}

/* The newest command before `end` that uses the bytes, held, or NULL. */
static cl_event hold_user(struct schedule *schedule, uint64_t end, const struct box *bytes)
{
    cl_event user = NULL;
    schedule->is_inspected = true;
    for (struct list *link = schedule->unfinished.previous; link != &schedule->unfinished && !user;
         link = link->previous) {
        cl_event event = CONTAINER_OF(link, struct _cl_event, unfinished_link);
        user = event->number < end && may_use(event, bytes) ? event : NULL;
    }
    schedule->is_inspected = false;
    if (user)
        object_hold(&user->object);
    return user;
}

static bool has_undeclared_user(struct schedule *schedule)
{
    bool is_found = false;
    schedule->is_inspected = true;
    for (struct list *link = schedule->unfinished.next; link != &schedule->unfinished && !is_found;
         link = link->next) {
        const struct command *command = CONTAINER_OF(link, struct _cl_event, unfinished_link)->command;
        is_found = command && (command->ops->runs_kernels || command->ops->calls_application);
    }
    schedule->is_inspected = false;
    return is_found;
}

/* Returns whether a command is left that could use the bytes without saying so. */
static bool wait_for_users(struct schedule *schedule, const struct box *bytes)
{
    pthread_mutex_lock(&schedule->lock);
    uint64_t end = schedule->next_number;
    for (cl_event user; (user = hold_user(schedule, end, bytes));) {
        pthread_mutex_unlock(&schedule->lock);
        wait_for_event(user);
        watch_finished(user);
        object_drop(&user->object);
        pthread_mutex_lock(&schedule->lock);
    }
    bool has_others = has_undeclared_user(schedule);
    pthread_mutex_unlock(&schedule->lock);
    return has_others;
}

static bool hold_until_drained(cl_command_queue queue, struct object *object)
{
    struct command *marker = command_create_empty(CL_COMMAND_MARKER);
    if (marker)
        command_hold(marker, object);
    return marker && schedule_enqueue(&queue->schedule, marker, 0, NULL, URGENCY_SOON, NULL) == CL_SUCCESS;
}

void context_outlast_commands(cl_context context, struct object *owner, const struct box *bytes)
{
    for (cl_command_queue queue = hold_next(context, &context->queues), next; queue; queue = next) {
        if (wait_for_users(&queue->schedule, bytes) && !hold_until_drained(queue, owner))
            wait_for_queue(queue, false);
        next = hold_next(context, &queue->context_link);
        object_drop(&queue->object);
    }
}

cl_command_queue queue_hold_default(cl_context context, cl_device_id device)
{
    cl_command_queue queue = *lock_default(context, device);
    bool is_alive = keep_alive(queue, 1);
    short_lock_release(&context->lock);
    return is_alive ? queue : NULL;
}

void queue_set_default(cl_command_queue queue)
{
    *lock_default(queue->context, queue->device) = queue;
    short_lock_release(&queue->context->lock);
}

cl_command_queue queue_offer_default(cl_command_queue queue)
{
    cl_command_queue *place = lock_default(queue->context, queue->device);
    cl_command_queue existing = keep_alive(*place, OBJECT_ONE_REFERENCE) ? *place : NULL;
    if (!existing)
        *place = queue;
    short_lock_release(&queue->context->lock);
    return existing;
}
