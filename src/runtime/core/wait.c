/* Waiting for commands, by running them where possible. */
#include "runtime/core/wait.h"
#include "runtime/core/queue_faults.h"
#include "runtime/core/watched_command.h"
#include "util/clock.h"
#include "util/thread.h"

enum {
    MAX_DEPTH = 16, /* how far a waiter follows dependencies before it leaves them to the workers */
    SPIN_TIME = 50 * MICROSECOND,
    FULL_THROTTLE_SPIN_TIME = 2 * MILLISECOND,
};

/* A command that the goal depends on, or the goal itself, that is ready to run. NULL if none is at hand. */
static cl_event find_ready(cl_event goal)
{
    struct schedule *schedule = goal->schedule;
    if (!schedule->queue)
        return NULL;
    if (goal->status == CL_SUBMITTED && !goal->is_call)
        return goal;
    cl_event first = goal->follows_all ? schedule_first_ready(schedule) : NULL;
    return first && first->number < goal->number ? first : NULL;
}

/* An unfinished event that the goal depends on, held, or NULL. */
static cl_event hold_blocker(cl_event goal)
{
    cl_event blocked = goal->follows_all ? schedule_oldest(goal->schedule) : goal;
    for (; blocked->first_unmet < blocked->dependency_count; blocked->first_unmet++) {
        cl_event source = blocked->dependencies[blocked->first_unmet].source;
        if (source) {
            object_hold(&source->object);
            return source;
        }
    }
    return NULL;
}

/* Runs commands towards the goal. False if it got stuck before the goal finished. */
static bool work_towards(cl_event goal, int depth)
{
    struct schedule *schedule = goal->schedule;
    bool is_stuck = false;
    pthread_mutex_lock(&schedule->lock);
    while (!is_stuck && !event_is_finished(goal)) {
        cl_event ready = find_ready(goal);
        if (ready) {
            schedule_run(schedule, ready, URGENCY_SOON);
            continue;
        }
        cl_event blocker = depth < MAX_DEPTH ? hold_blocker(goal) : NULL;
        is_stuck = !blocker;
        if (blocker) {
            schedule_unlock(schedule, URGENCY_SOON);
            is_stuck = !work_towards(blocker, depth + 1);
            object_drop(&blocker->object);
            pthread_mutex_lock(&schedule->lock);
        }
    }
    /* Whatever is still ready has been flushed by this wait, unless the wait may yet come back for it. */
    schedule_unlock(schedule, is_stuck || depth == 0 ? URGENCY_NOW : URGENCY_SOON);
    return !is_stuck;
}

/* Spinning buys a quick return with energy. A user event has no queue. */
static uint64_t spin_time(cl_command_queue queue)
{
    enum hint throttle = queue ? queue->throttle : HINT_MEDIUM;
    return throttle == HINT_HIGH ? FULL_THROTTLE_SPIN_TIME : throttle == HINT_LOW ? 0 : SPIN_TIME;
}

static void sleep_until_finished(cl_event event)
{
    for (struct spin spin = {.limit = spin_time(event->schedule->queue)}; spin_again(&spin);)
        if (event_is_finished(event))
            return;
    struct schedule *schedule = event->schedule;
    pthread_mutex_lock(&schedule->lock);
    event->has_sleeper = true;
    schedule->sleepers++;
    while (!event_is_finished(event))
        pthread_cond_wait(&schedule->completed, &schedule->lock);
    schedule->sleepers--;
    pthread_mutex_unlock(&schedule->lock);
}

cl_int wait_for_event(cl_event event)
{
    if (!event_is_finished(event) && !work_towards(event, 0))
        sleep_until_finished(event);
    return event->status;
}

cl_int wait_for_events(cl_uint count, const cl_event *events, cl_int *fault)
{
    /* A callback may release the application's references meanwhile. */
    for (cl_uint i = 0; i < count; i++)
        object_hold(&events[i]->object);
    /* The last is likely to depend on the others, which then need no worker. */
    for (cl_uint i = count; i-- > 0;)
        wait_for_event(events[i]);
    cl_int worst = *fault = CL_COMPLETE;
    for (cl_uint i = 0; i < count; i++) {
        watch_finished(events[i]);
        worst = events[i]->status < 0 ? events[i]->status : worst;
        *fault = faults_take(events[i]) ?: *fault;
        object_drop(&events[i]->object);
    }
    return worst;
}

cl_int wait_for_queue(cl_command_queue queue, bool takes_fault)
{
    struct schedule *schedule = &queue->schedule;
    pthread_mutex_lock(&schedule->lock);
    uint64_t end = schedule->next_number;
    uint64_t faults_reported = schedule->faults_reported;
    for (cl_event oldest; (oldest = schedule_oldest(schedule)) && oldest->number < end;) {
        cl_event ready = schedule_first_ready(schedule);
        if (ready && ready->number < end) {
            schedule_run(schedule, ready, URGENCY_SOON);
            continue;
        }
        /* Sleep once for a whole chain, rather than once for each of its commands. */
        cl_event newest = CONTAINER_OF(schedule->unfinished.previous, struct _cl_event, unfinished_link);
        cl_event goal = newest->number < end ? newest : oldest;
        object_hold(&goal->object);
        schedule_unlock(schedule, URGENCY_SOON);
        wait_for_event(goal);
        object_drop(&goal->object);
        pthread_mutex_lock(&schedule->lock);
    }
    cl_int fault = schedule->fault_count != faults_reported ? schedule->fault.status : CL_SUCCESS;
    /* The failure of a command that another thread has enqueued meanwhile is left for that one's wait. */
    if (fault && takes_fault && schedule->last_faulty < end)
        faults_take_all(schedule);
    schedule_unlock(schedule, URGENCY_SOON);
    if (IS_WATCHED(checks_api))
        order_learn_queue(queue, end);
    return fault;
}
