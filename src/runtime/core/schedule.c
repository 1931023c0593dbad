/* Takes commands from blocked to ready to running to finished. */
#include "runtime/core/schedule.h"
#include "devices/cpu/workers.h"
#include "runtime/core/backlog.h"
#include "runtime/core/callbacks.h"
#include "runtime/core/callers.h"
#include "runtime/core/error.h"
#include "runtime/core/event.h"
#include "runtime/core/queue_faults.h"
#include "runtime/core/watched_command.h"
#include "util/clock.h"

void schedule_init(struct schedule *schedule, cl_command_queue queue)
{
    /* The lock is held for tens of nanoseconds, far less than it takes to sleep on it. */
    *schedule = (struct schedule){
        .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, .completed = PTHREAD_COND_INITIALIZER, .queue = queue};
    list_init(&schedule->unfinished);
    list_init(&schedule->ready);
    list_init(&schedule->ready_calls);
    list_init(&schedule->backlog_link);
    backlog_register(schedule);
}

void schedule_destroy(struct schedule *schedule)
{
    backlog_unregister(schedule);
    pthread_cond_destroy(&schedule->completed);
    pthread_mutex_destroy(&schedule->lock);
}

cl_event schedule_oldest(const struct schedule *schedule)
{
    const struct list *list = &schedule->unfinished;
    return list_is_empty(list) ? NULL : CONTAINER_OF(list->next, struct _cl_event, unfinished_link);
}

cl_event schedule_first_ready(const struct schedule *schedule)
{
    const struct list *list = &schedule->ready;
    return list_is_empty(list) ? NULL : CONTAINER_OF(list->next, struct _cl_event, ready_link);
}

/* ---- Calling for threads ---- */

void schedule_unlock(struct schedule *schedule, enum urgency urgency)
{
    if (!list_is_empty(&schedule->ready_calls) && callers_start(schedule))
        urgency = URGENCY_NOW;
    bool needs_worker = urgency != URGENCY_NONE && !list_is_empty(&schedule->ready);
    bool joins_backlog = needs_worker && !schedule->is_in_backlog;
    schedule->is_in_backlog |= joins_backlog;
    pthread_mutex_unlock(&schedule->lock);

    if (joins_backlog)
        backlog_add(schedule);
    if (needs_worker && urgency == URGENCY_NOW)
        workers_poke(schedule->queue->device->cpus);
    else if (needs_worker)
        workers_watch();
    if (urgency != URGENCY_NONE)
        callbacks_hand_over();
}

void schedule_flush(struct schedule *schedule)
{
    pthread_mutex_lock(&schedule->lock);
    schedule_unlock(schedule, callers_start_for_callbacks(schedule) ? URGENCY_NONE : URGENCY_NOW);
}

/* ---- Becoming ready ---- */

static void mark_time(cl_event event, enum moment moment)
{
    if (event->is_profiled)
        event->times[moment] = clock_now();
}

static void set_status(cl_event event, cl_int status)
{
    atomic_store_explicit(&event->status, status, memory_order_release);
    if (event->callbacks)
        callbacks_post_due(event);
}

static void count_down(cl_event event)
{
    if (--event->unmet)
        return;
    mark_time(event, MOMENT_SUBMITTED);
    set_status(event, CL_SUBMITTED);
    list_append(event->is_call ? &event->schedule->ready_calls : &event->schedule->ready, &event->ready_link);
}

static void meet(struct dependency *dependency, cl_int status)
{
    cl_event dependent = dependency->dependent;
    if (dependency->source->fault.status)
        faults_inherit(dependent, dependency->source);
    dependency->source = NULL;
    dependent->has_failed_input |= status < 0 && dependency->passes_failure;
    count_down(dependent);
}

/* ---- Enqueueing ---- */

static _Thread_local char this_thread;

static void lock_for_enqueue(struct schedule *schedule)
{
    pthread_mutex_lock(&schedule->lock);
    while (schedule->sole_enqueuer && schedule->sole_enqueuer != &this_thread)
        pthread_cond_wait(&schedule->completed, &schedule->lock);
}

void schedule_exclude_others(struct schedule *schedule, bool excludes)
{
    lock_for_enqueue(schedule);
    schedule->sole_enqueuer = excludes ? &this_thread : NULL;
    if (!excludes)
        pthread_cond_broadcast(&schedule->completed);
    pthread_mutex_unlock(&schedule->lock);
}

/* Called with the source's lock. False if the source has finished. */
static bool attach(struct dependency *dependency)
{
    cl_event source = dependency->source;
    if (event_is_finished(source))
        return false;
    if (source->type == CL_COMMAND_USER && !source->dependents)
        object_hold(&source->object);
    dependency->next = source->dependents;
    source->dependents = dependency;
    return true;
}

/* Attaches to the events of other queues, each under its own lock. They may begin to finish at once. */
static void attach_foreign(cl_event event, cl_uint wait_count, const cl_event *wait_list)
{
    for (cl_uint i = 0; i < wait_count; i++) {
        struct schedule *other = wait_list[i]->schedule;
        if (other == event->schedule)
            continue;
        pthread_mutex_lock(&other->lock);
        bool is_attached = attach(&event->dependencies[i]);
        pthread_mutex_unlock(&other->lock);
        if (!is_attached) {
            pthread_mutex_lock(&event->schedule->lock);
            meet(&event->dependencies[i], wait_list[i]->status);
            pthread_mutex_unlock(&event->schedule->lock);
        }
    }
}

static void attach_own(cl_event event, cl_uint wait_count, const cl_event *wait_list)
{
    for (cl_uint i = 0; i < wait_count; i++) {
        cl_event source = wait_list[i];
        if (source->schedule != event->schedule)
            continue;
        if (!attach(&event->dependencies[i]))
            meet(&event->dependencies[i], source->status);
        else if (source->follows_all && source->unfinished_link.next == &event->schedule->unfinished)
            event->follows_all = true;
    }
}

/* Adds the waits that the kind of queue and command imply. */
static void take_place(struct schedule *schedule, cl_event event, cl_uint wait_count, bool is_in_order)
{
    bool follows_in_order = event_follows_queue(event, wait_count, is_in_order);
    event->reports_queue |= follows_in_order;
    if (list_is_empty(&schedule->unfinished)) {
        event->follows_all = true;
    } else if (follows_in_order) {
        event->follows_all = event->waits_for_turn = true;
        event->unmet++;
    } else if (schedule->barrier) {
        event->dependencies[wait_count].source = schedule->barrier;
        event->unmet += attach(&event->dependencies[wait_count]);
    }
    if (schedule->barrier_fault.status)
        faults_inherit_from_barriers(event);
    if (event->type == CL_COMMAND_BARRIER)
        schedule->barrier = event;
    event->number = schedule->next_number++;
    list_append(&schedule->unfinished, &event->unfinished_link);
}

cl_int schedule_enqueue(struct schedule *schedule, struct command *command, cl_uint wait_count,
                        const cl_event *wait_list, enum urgency urgency, cl_event *event_out)
{
    cl_command_queue queue = schedule->queue;
    if (!workers_start(queue->device->cpus)) {
        command_destroy(command);
        return FAIL(queue->context, CL_OUT_OF_HOST_MEMORY, "no worker thread could be started");
    }
    /* Out of order, one more dependency may be needed for a barrier. */
    bool is_in_order = !(queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event event = event_create(queue, command, wait_count + !is_in_order, event_out != NULL);
    if (!event) {
        command_destroy(command);
        return FAIL_NO_MEMORY(queue->context);
    }
    if (IS_WATCHED(any))
        watch_enqueue(event, wait_count, wait_list, urgency == URGENCY_NONE);
    for (cl_uint i = 0; i < event->dependency_count; i++)
        event->dependencies[i] =
            (struct dependency){i < wait_count ? wait_list[i] : NULL, event, NULL, i < wait_count};

    event->reports_queue = urgency == URGENCY_NONE; /* a blocking call does in any kind of queue */
    event->unmet = wait_count + 1;                  /* the last is met below, once it has its place */
    attach_foreign(event, wait_count, wait_list);
    lock_for_enqueue(schedule);
    attach_own(event, wait_count, wait_list);
    take_place(schedule, event, wait_count, is_in_order);
    count_down(event);
    if (event_out)
        *event_out = event;
    schedule_unlock(schedule, urgency);
    return CL_SUCCESS;
}

/* ---- Completing ---- */

/* Publishes the status and meets the dependents in the same queue. Returns those in other queues. */
static struct dependency *finish(cl_event event, cl_int status)
{
    set_status(event, status);
    if (event->has_sleeper)
        pthread_cond_broadcast(&event->schedule->completed);

    /* Reversing the list puts the dependents back in the order in which they were enqueued. */
    struct dependency *own = NULL, *foreign = NULL;
    while (event->dependents) {
        struct dependency *dependency = event->dependents;
        struct dependency **list = dependency->dependent->schedule == event->schedule ? &own : &foreign;
        event->dependents = dependency->next;
        dependency->next = *list;
        *list = dependency;
    }
    for (; own; own = own->next)
        meet(own, status);
    return foreign;
}

/* Called with no lock. */
static void meet_foreign(struct dependency *dependency, cl_int status, enum urgency urgency)
{
    for (struct dependency *next; dependency; dependency = next) {
        next = dependency->next;
        struct schedule *schedule = dependency->dependent->schedule;
        cl_command_queue queue = schedule->queue;
        object_hold(&queue->object); /* once the dependent is ready, it may finish and let go of its queue */
        pthread_mutex_lock(&schedule->lock);
        meet(dependency, status);
        schedule_unlock(schedule, schedule->sleepers ? URGENCY_NOW : urgency);
        object_drop(&queue->object);
    }
}

bool schedule_complete_user_event(cl_event event, cl_int status)
{
    object_hold(&event->object); /* a thread that waits for it may release it at once */
    pthread_mutex_lock(&event->schedule->lock);
    bool is_first = !event_is_finished(event);
    struct dependency *dependents = is_first ? finish(event, status) : NULL;
    pthread_mutex_unlock(&event->schedule->lock);
    callbacks_hand_over();
    meet_foreign(dependents, status, URGENCY_NOW);
    if (dependents)
        object_drop(&event->object);
    object_drop(&event->object);
    return is_first;
}

static void leave_place(struct schedule *schedule, cl_event event)
{
    list_remove(&event->unfinished_link);
    if (schedule->barrier == event)
        schedule->barrier = NULL;
    if (event->type == CL_COMMAND_BARRIER && event->fault.status)
        faults_keep_from_barrier(event);
    cl_event oldest = schedule_oldest(schedule);
    if (oldest && oldest->waits_for_turn) {
        oldest->waits_for_turn = false;
        count_down(oldest);
    }
}

static cl_int execute(cl_event event)
{
    struct command *command = event->command;
    cl_command_queue queue = event->schedule->queue;
    if (event->has_failed_input) {
        if (command->ops->skip)
            command->ops->skip(command, event);
        return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    if (event->lacks_thread)
        return FAIL(queue->context, CL_OUT_OF_HOST_MEMORY, "no thread could be started to call the function");
    struct execution execution = {.queue = queue, .event = event, .cpus = queue->device->cpus};
    cl_int status = command_prepare(command);
    mark_time(event, MOMENT_STARTED);
    if (status == CL_SUCCESS)
        status = command->ops->run(command, &execution);
    mark_time(event, MOMENT_COMPLETED);
    event->times[MOMENT_ENDED] = execution.end_time ? execution.end_time : event->times[MOMENT_COMPLETED];
    return status;
}

/* An inspector either finds the command gone, or is seen here and waited for. */
static void destroy_command(struct schedule *schedule, cl_event event)
{
    struct command *command = atomic_exchange(&event->command, NULL);
    if (schedule->is_inspected) {
        pthread_mutex_lock(&schedule->lock);
        pthread_mutex_unlock(&schedule->lock);
    }
    command_destroy(command);
}

void schedule_run(struct schedule *schedule, cl_event event, enum urgency urgency)
{
    list_remove(&event->ready_link);
    bool is_skipped = event->has_failed_input;
    if (is_skipped)
        atomic_store_explicit(&event->status, CL_RUNNING, memory_order_relaxed); /* without callbacks */
    else
        set_status(event, CL_RUNNING);
    bool has_free_cpu = ++schedule->running < schedule->queue->device->cpus.count;
    schedule_unlock(schedule, has_free_cpu ? urgency : URGENCY_SOON);

    cl_int status = execute(event);
    destroy_command(schedule, event);

    pthread_mutex_lock(&schedule->lock);
    schedule->running--;
    faults_settle(event, is_skipped && event->has_handle ? CL_SUCCESS : status);
    struct dependency *foreign = finish(event, status);
    leave_place(schedule, event);
    if (foreign) {
        pthread_mutex_unlock(&schedule->lock);
        meet_foreign(foreign, status, urgency);
        pthread_mutex_lock(&schedule->lock);
    }
    object_drop(&event->object);
}
