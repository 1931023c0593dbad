/* How many threads a range runs on, at its start and as it goes. Pure policy: no clock and no thread. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* The CPUs of a device or sub-device: a run of workers, which are numbered in topology order. */
struct cpu_share {
    unsigned first, count;
};

/* Times are in nanoseconds. */
struct cpu_plan {
    uint64_t cost;     /* a guess at the time that all threads will be busy together; 0 if unknown */
    uint64_t expected; /* how long it should last on `usual_threads` */
    unsigned threads;  /* to start on */
    /* These differ from `threads` in a trial, which is called off once it has lasted as long as expected. */
    unsigned usual_threads;
    bool is_side_by_side; /* the units may wait for each other, so each needs a thread */
    bool is_in_order;     /* a unit may wait for earlier ones, so none starts before those have a thread */
    bool is_one_piece;    /* it cannot prove long, so nothing need be left for helpers */
};

/* As many threads as the cost repays, up to `most`. All of them if it is unknown. */
struct cpu_plan cpu_plan_for_cost(uint64_t cost, unsigned most);

/* Whether the work is too little to hand to another thread at all. */
bool cpu_plan_is_small(const struct cpu_plan *plan);

/* After this long, the range has proved longer than guessed. */
uint64_t cpu_plan_deadline(const struct cpu_plan *plan);

/* The threads that a range on `current` of its `most` should have now, with about `cost_left` to go. */
unsigned cpu_plan_revise(const struct cpu_plan *plan, unsigned current, unsigned most, uint64_t elapsed,
                         uint64_t cost_left);

/* ---- Calling the threads ---- */

/* Each thread has a slot. Slots are spread over the share, so that a few threads get whole cores and every
 * node's bandwidth. Rounds down for a worker without one. */
static inline unsigned slot_of_worker(struct cpu_share cpus, unsigned slots, unsigned worker)
{
    return (worker - cpus.first) * slots / cpus.count;
}

static inline unsigned worker_of_slot(struct cpu_share cpus, unsigned slots, unsigned slot)
{
    return cpus.first + (slot * cpus.count + slots - 1) / slots;
}

/* Whether a slot is kept when a range goes from `slots` threads down to `kept`. */
static inline bool slot_is_kept(unsigned slot, unsigned slots, unsigned kept)
{
    return kept >= slots || slot * kept % slots < kept;
}

/* A thread that has `count` others to call cuts them into runs of this length. It calls the first of each
 * run, and that one calls the rest, so the calls form a tree of logarithmic depth. */
static inline unsigned calling_stride(unsigned count)
{
    enum { CALLS_PER_THREAD = 16 };
    return (count + CALLS_PER_THREAD - 1) / CALLS_PER_THREAD;
}
