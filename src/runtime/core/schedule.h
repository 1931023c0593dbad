/* The graph of one queue's unfinished commands.
 *
 * A command is blocked until its count of unmet dependencies is zero, then ready until a thread claims it.
 * Each queue has its own lock, which guards its events too, and no thread holds two. Enqueueing and
 * completing cost constant time per dependency. */
#pragma once
#include "runtime/core/command.h"
#include "runtime/core/fault.h"
#include "util/list.h"
#include <pthread.h>

struct schedule {
    pthread_mutex_t lock;
    pthread_cond_t completed;  /* an event that has a sleeper has completed, or the next field is clear */
    const void *sole_enqueuer; /* the thread that alone may enqueue, or NULL */
    cl_command_queue queue;    /* NULL in the schedule of a context's user events */
    struct list unfinished;    /* oldest first */
    struct list ready;
    struct list ready_calls; /* those that call the application */
    cl_event barrier;        /* the newest unfinished one, which later commands wait for */
    uint64_t next_number;
    unsigned running, sleepers;
    unsigned callers, free_callers; /* spare threads for `ready_calls`, and those of them that are in none */
    bool expects_spare;             /* to run its one command */
    unsigned generation;            /* of the process that those threads are in */
    atomic_bool is_inspected;       /* the lock's holder is reading commands that may be running */

    /* Commands that fail, or that bring in a failure from another queue, are counted as they finish. */
    uint64_t fault_count, faults_reported;
    uint64_t reported_early;    /* a bit for each of the next 64, set if a wait has reported it out of turn */
    uint64_t last_faulty;       /* the highest number of such a command */
    struct fault fault;         /* theirs */
    struct fault barrier_fault; /* of finished barriers, which later commands come after */
    struct fault_numbers barrier_covered;

    /* The backlog's. The links are guarded by its lock. */
    bool is_in_backlog;
    struct list backlog_link, registered_link;
    uint64_t number_at_last_look;
    unsigned idle_looks;
};

/* How soon a worker should come for a queue's ready commands. */
enum urgency {
    URGENCY_NONE, /* the caller sees to them, and to the callbacks that are due */
    URGENCY_SOON, /* within a short bound, which costs no system call */
    URGENCY_NOW,
};

void schedule_init(struct schedule *schedule, cl_command_queue queue);
void schedule_destroy(struct schedule *schedule);

/* Makes other threads' enqueues wait, or lets them go on, so that this thread's commands lie together. */
void schedule_exclude_others(struct schedule *schedule, bool excludes);

/* Takes the command, and gives its event a reference for the caller if `event` is not NULL. */
cl_int schedule_enqueue(struct schedule *schedule, struct command *command, cl_uint wait_count,
                        const cl_event *wait_list, enum urgency urgency, cl_event *event);

void schedule_flush(struct schedule *schedule);

/* False if its status was already set. */
bool schedule_complete_user_event(cl_event event, cl_int status);

/* ---- For the threads that run commands. These are called with the lock held. ---- */

/* NULL if there is none. */
cl_event schedule_oldest(const struct schedule *schedule);
cl_event schedule_first_ready(const struct schedule *schedule);

/* Runs and completes a ready command, unlocking meanwhile. The caller has a hold on the queue. `urgency` is
 * for the commands that are ready besides, or that this one makes ready in other queues. */
void schedule_run(struct schedule *schedule, cl_event event, enum urgency urgency);

/* Unlocks, and calls for a thread if any command is ready. */
void schedule_unlock(struct schedule *schedule, enum urgency urgency);
