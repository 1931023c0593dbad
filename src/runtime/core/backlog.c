/* How workers find and run ready commands. */
#include "runtime/core/backlog.h"
#include "devices/cpu/workers.h"
#include "runtime/core/event.h"

enum {
    MAX_IDLE_LOOKS = 20, /* after which an unused queue is no longer watched */
    COMMANDS_PER_TURN = 64,
};

/* Taken before any schedule's lock. */
static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
static struct list schedules = {&schedules, &schedules};    /* by priority, and then in turn */
static struct list registered = {&registered, &registered}; /* every schedule */
static _Atomic enum hint top_priority = HINT_LOW;

static struct schedule *schedule_at(struct list *link)
{
    return CONTAINER_OF(link, struct schedule, backlog_link);
}

static void lock_backlog(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_backlog(void)
{
    enum hint top = list_is_empty(&schedules) ? HINT_LOW : schedule_at(schedules.next)->queue->priority;
    atomic_store_explicit(&top_priority, top, memory_order_relaxed);
    pthread_mutex_unlock(&lock);
}

static void enlist(struct schedule *schedule)
{
    struct list *next = &schedules;
    while (next->previous != &schedules &&
           schedule_at(next->previous)->queue->priority > schedule->queue->priority)
        next = next->previous;
    list_append(next, &schedule->backlog_link);
}

static void unlist(struct schedule *schedule)
{
    schedule->is_in_backlog = false;
    list_remove(&schedule->backlog_link);
}

/* Whether the worker should run this queue's commands now. Unlists a queue that has none. */
static bool is_due(struct schedule *schedule, unsigned worker, bool is_poked)
{
    cl_event ready = schedule_first_ready(schedule);
    bool has_waited = ready && (is_poked || ready->number < schedule->number_at_last_look);
    bool is_unused = schedule->number_at_last_look == schedule->next_number;
    schedule->idle_looks = is_unused ? schedule->idle_looks + 1 : 0;
    schedule->number_at_last_look = schedule->next_number;
    if (!ready && (is_poked || schedule->idle_looks > MAX_IDLE_LOOKS))
        unlist(schedule);

    struct cpu_share cpus = schedule->queue->device->cpus;
    bool is_member = worker - cpus.first < cpus.count;
    if (has_waited && !is_member)
        workers_poke(cpus);
    return has_waited && is_member;
}

/* A queue with commands to run, held, or NULL. */
static cl_command_queue find_due(unsigned worker, bool is_poked)
{
    cl_command_queue due = NULL;
    lock_backlog();
    for (struct list *link = schedules.next, *next; link != &schedules && !due; link = next) {
        next = link->next;
        struct schedule *schedule = schedule_at(link);
        pthread_mutex_lock(&schedule->lock);
        if (is_due(schedule, worker, is_poked)) {
            due = schedule->queue;
            object_hold(&due->object);
            list_remove(link);
            enlist(schedule);
        }
        pthread_mutex_unlock(&schedule->lock);
    }
    if (due || list_is_empty(&schedules))
        workers_end_watch(due);
    bool has_others = schedules.next != schedules.previous;
    unlock_backlog();
    if (due && has_others)
        workers_watch();
    return due;
}

static void take_turn(struct schedule *schedule)
{
    pthread_mutex_lock(&schedule->lock);
    for (int i = 0; i < COMMANDS_PER_TURN && schedule_first_ready(schedule); i++) {
        schedule_run(schedule, schedule_first_ready(schedule), URGENCY_NOW);
        if (top_priority < schedule->queue->priority)
            break;
    }
    schedule_unlock(schedule, URGENCY_SOON);
}

static bool run_commands(unsigned worker, bool is_poked)
{
    bool has_run = false;
    for (cl_command_queue queue; (queue = find_due(worker, is_poked || has_run)); has_run = true) {
        take_turn(&queue->schedule);
        object_drop(&queue->object);
    }
    if (has_run)
        callbacks_make_way();
    return has_run;
}

void backlog_add(struct schedule *schedule)
{
    lock_backlog();
    enlist(schedule);
    unlock_backlog();
}

void backlog_register(struct schedule *schedule)
{
    lock_backlog();
    list_append(&registered, &schedule->registered_link);
    unlock_backlog();
}

void backlog_unregister(struct schedule *schedule)
{
    lock_backlog();
    list_remove(&schedule->registered_link);
    list_remove(&schedule->backlog_link);
    unlock_backlog();
}

/* A queue looks idle a moment before the thread that completed its last command has left it in order. A
 * thread that locks an idle queue after this changes nothing that the child needs. */
static void settle_before_fork(void)
{
    lock_backlog();
    for (struct list *link = registered.next; link != &registered; link = link->next) {
        struct schedule *schedule = CONTAINER_OF(link, struct schedule, registered_link);
        pthread_mutex_lock(&schedule->lock);
        pthread_mutex_unlock(&schedule->lock);
    }
}

/* The parent's commands are not the child's to run, and its threads neither hold a lock nor wait there. */
static void forget_after_fork(void)
{
    for (struct list *link = registered.next; link != &registered; link = link->next) {
        struct schedule *schedule = CONTAINER_OF(link, struct schedule, registered_link);
        schedule->lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
        schedule->completed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    }
    while (!list_is_empty(&schedules))
        unlist(schedule_at(schedules.next));
    unlock_backlog();
}

AT_LOAD static void open_backlog(void)
{
    workers_set_source(run_commands);
    pthread_atfork(settle_before_fork, unlock_backlog, forget_after_fork);
}
