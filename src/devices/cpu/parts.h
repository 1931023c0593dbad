/* Shares out the steps of a range. Pure policy: the caller brings the threads and the time.
 *
 * The steps are cut into one contiguous part for each slot, so each thread mostly revisits the memory that it
 * had in the last range. It takes chunks from the front of its part, and refills that with the back half of
 * another. A range that must run in order has no parts: all take their chunks from one counter. */
#pragma once
#include "devices/cpu/cpu_plan.h"
#include "devices/cpu/machine.h"
#include "devices/cpu/topology.h"
#include "util/common.h"
#include <stdalign.h>
#include <stdatomic.h>

enum {
    MAX_STEPS = 1 << 19,
    NO_PART = 2 * MAX_CPUS + 1,
    PARTS_PER_WORD = 64,
};

/* The steps that nobody has taken, and the number of the range that they are of. So a new range need not
 * write any part. */
struct part {
    alignas(2 * CACHE_LINE) _Atomic uint64_t steps;
};

/* Starts zeroed but for the first two, and serves one range after another. */
struct parts {
    struct part *array; /* zeroed */
    unsigned capacity;
    struct cpu_share cpus;
    uint32_t range_number;
    unsigned slots, steps;
    uint64_t cost;
    bool is_step_by_step, is_in_order;
    atomic_uint threads;                       /* that are meant to be taking chunks now */
    alignas(CACHE_LINE) atomic_uint next_step; /* of a range in order */
    struct {
        alignas(CACHE_LINE) _Atomic uint64_t bits;
    } open[NO_PART / PARTS_PER_WORD + 1]; /* a bit for each part that is not known to be empty */
};

/* One thread's place in the work. */
struct taker {
    const struct neighbours *neighbours; /* NULL if it runs on no CPU in particular */
    unsigned part;                       /* NO_PART if it has none, and steals a step at a time */
    unsigned steals, steps_done;
    unsigned size;       /* of the chunk that it has */
    uint64_t since;      /* when it took that */
    float step_time;     /* 0 until it has been measured */
    unsigned steps_left; /* in the whole range, if all parts are like its own */
    bool was_preempted;  /* during its last chunk; only a range in order needs to be told */
};

struct chunk {
    unsigned first, end;
};

/* `steps` is at least the plan's threads and at most MAX_STEPS. */
void parts_reset(struct parts *parts, struct cpu_share cpus, unsigned steps, const struct cpu_plan *plan);

/* The slots' parts are followed by empty ones, for the next two functions. */
static inline unsigned parts_needed(unsigned cpus)
{
    return 2 * cpus + 1;
}

/* For a worker of the share that joins a range which is under way. */
static inline unsigned late_part(const struct parts *parts, unsigned worker)
{
    return parts->slots + worker - parts->cpus.first;
}

/* For a leader without a slot. Nobody steals from it. */
static inline unsigned outsider_part(const struct parts *parts)
{
    return parts->slots + parts->cpus.count;
}

/* False once no step is left to take. `elapsed` counts from the start of the range. */
bool parts_take(struct parts *parts, struct taker *taker, uint64_t elapsed, struct chunk *chunk);

/* Times the chunk that was last taken. Returns a guess at the cost of all that is left. */
uint64_t taker_finish_chunk(struct taker *taker, uint64_t elapsed);
