/* The worker threads: one for each CPU, pinned to it. They do two kinds of work.
 *
 * Tasks are offered to a particular worker, and are parts of a command that is running: see pool.h.
 * Commands are fetched from the runtime by any worker that is poked. So that enqueueing needs no system call,
 * one idle worker also keeps watch, and looks for commands a few thousand times a second while any queue is
 * in use. It also notices a running command that is overdue. The application's code never runs on a worker.
 */
#pragma once
#include "devices/cpu/topology.h"

enum { NO_WORKER = -1 };

/* Starts the threads that are not running yet. Returns how many of the share's there are, from its first. */
unsigned workers_start(struct cpu_share cpus);

/* The calling worker, or else the one pinned to the caller's CPU, or else NO_WORKER. */
int workers_nearest(void);

const struct neighbours *worker_neighbours(unsigned worker);

/* ---- Tasks ---- */

struct worker_task {
    void (*run)(struct worker_task *, unsigned worker);
};

enum offer_outcome {
    OFFER_ACCEPTED, /* the worker was idle, and runs the task next */
    OFFER_PENDING,  /* it runs the task when it is free */
    OFFER_REFUSED,  /* it already has an offer */
};

enum offer_outcome worker_offer(unsigned worker, struct worker_task *task);

/* True if the task was on offer and had not been taken. */
bool worker_withdraw(unsigned worker, struct worker_task *task);

/* Has an idle worker of the share run the task some time after the clock has reached `deadline`. Returns a
 * slot, starting its search at `hint`. NO_WORKER if there are as many such tasks as CPUs. */
int workers_watch_task(struct worker_task *task, struct cpu_share cpus, int hint, uint64_t deadline);

/* True if the task had not been taken. */
bool workers_unwatch_task(int slot, struct worker_task *task);

/* ---- Commands ---- */

/* Runs commands until there are none for this worker. Returns whether it ran any. Unless `is_poked`, it is
 * the watcher's periodic look, and should leave fresh commands to the thread that may be about to wait for
 * them. */
typedef bool command_source(unsigned worker, bool is_poked);

void workers_set_source(command_source *source);

/* Has a worker of the share call the source at once, or as soon as one is free. */
void workers_poke(struct cpu_share cpus);

/* Makes sure that a worker keeps watch. Costs one load if one does. */
void workers_watch(void);

/* Ends the caller's watch for commands, if it has it: there are none, or it is about to run one. */
void workers_end_watch(bool will_be_busy);
