/* Starts the spare threads of a queue, and is what they run. */
#include "runtime/core/callers.h"
#include "runtime/core/event.h"
#include "util/clock.h"
#include "util/spare.h"
#include "util/thread.h"
#include <unistd.h>

enum { STALL_TIME = 5 * MILLISECOND };

static cl_event first_ready_call(const struct schedule *schedule)
{
    const struct list *list = &schedule->ready_calls;
    return list_is_empty(list) ? NULL : CONTAINER_OF(list->next, struct _cl_event, ready_link);
}

/* Spare threads may still be counted when their queue is idle, and a forked child has none of them. */
static void forget_spares_after_fork(struct schedule *schedule)
{
    if (schedule->generation == process_generation)
        return;
    schedule->generation = process_generation;
    schedule->callers = schedule->free_callers = 0;
    schedule->expects_spare = false;
}

static bool has_free_caller(struct schedule *schedule)
{
    forget_spares_after_fork(schedule);
    return schedule->free_callers;
}

/* Whether no thread takes the next call for a while. Unlocks meanwhile. */
static bool calls_stall(struct schedule *schedule)
{
    uint64_t next = first_ready_call(schedule)->number;
    pthread_mutex_unlock(&schedule->lock);
    usleep(STALL_TIME / MICROSECOND);
    pthread_mutex_lock(&schedule->lock);
    return first_ready_call(schedule) && first_ready_call(schedule)->number == next;
}

/* Once every CPU has a call, one thread stands by, since those calls may all be blocked. */
static void run_calls(void *queue)
{
    struct schedule *schedule = &((cl_command_queue)queue)->schedule;
    thread_is_private = false;
    pthread_mutex_lock(&schedule->lock);
    while (first_ready_call(schedule)) {
        bool is_crowded = schedule->callers - schedule->free_callers > schedule->queue->device->cpus.count;
        if (is_crowded && schedule->free_callers > 1)
            break;
        if (is_crowded && !calls_stall(schedule))
            continue;
        schedule->free_callers--;
        schedule_run(schedule, first_ready_call(schedule), URGENCY_NOW);
        schedule->free_callers++;
    }
    schedule->callers--;
    schedule->free_callers--;
    schedule_unlock(schedule, URGENCY_NOW);
    object_drop(&schedule->queue->object);
}

bool callers_start(struct schedule *schedule)
{
    if (has_free_caller(schedule))
        return false;
    if (spare_start(run_calls, schedule->queue)) {
        object_hold(&schedule->queue->object);
        schedule->callers++;
        schedule->free_callers++;
        return false;
    }
    for (cl_event call; !schedule->callers && (call = first_ready_call(schedule));) {
        list_remove(&call->ready_link);
        list_append(&schedule->ready, &call->ready_link);
        call->is_call = false;
        call->lacks_thread = true;
    }
    return true;
}

static void run_and_call_back(void *queue)
{
    struct schedule *schedule = &((cl_command_queue)queue)->schedule;
    pthread_mutex_lock(&schedule->lock);
    schedule->expects_spare = false;
    if (schedule_first_ready(schedule))
        schedule_run(schedule, schedule_first_ready(schedule), URGENCY_NOW);
    schedule_unlock(schedule, schedule_first_ready(schedule) ? URGENCY_NOW : URGENCY_NONE);
    object_drop(&schedule->queue->object);
    callbacks_call_here();
}

bool callers_start_for_callbacks(struct schedule *schedule)
{
    forget_spares_after_fork(schedule);
    cl_event ready = schedule_first_ready(schedule);
    if (!ready || !ready->callbacks || schedule->expects_spare || schedule->queue->device->parent ||
        schedule->unfinished.next != schedule->unfinished.previous ||
        !spare_start(run_and_call_back, schedule->queue))
        return false;
    object_hold(&schedule->queue->object);
    schedule->expects_spare = true;
    return true;
}
