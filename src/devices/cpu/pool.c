/* Splits a range into one contiguous part per thread. Owners take chunks from the front of their parts and
 * thieves from the back, so each thread mostly revisits the memory that it had in the last range. */
#include "devices/cpu/pool.h"
#include "devices/cpu/machine.h"
#include "devices/cpu/workers.h"
#include "util/blocks.h"
#include "util/clock.h"
#include "util/common.h"
#include "util/thread.h"
#include <stdalign.h>

enum {
    COST_PER_THREAD = 3 * MICROSECOND, /* less work than this does not repay handing it over */
    COST_PER_CHUNK = 2 * MICROSECOND,  /* nor does less than this repay a call of its own */
    LONG_PART = 200 * MICROSECOND,     /* from here on, balance matters more than the number of chunks */
    FINEST_SPLIT = 128,                /* of a part */
    PROBE_FRACTION = 8,
    MAX_STEPS = 1 << 30,
    LEADER_SPIN = 200 * MICROSECOND,
    WAKES_PER_THREAD = 2,
    LEADER_SLEEPS = 1 << 30, /* a bit of job.helpers */
};

/* The steps that nobody has taken yet: the first in the low half, the end in the high half. */
struct part {
    alignas(2 * CACHE_LINE) _Atomic uint64_t steps;
};

struct job {
    struct worker_task task;
    struct range range;
    uint64_t origin, step; /* step i starts at unit origin + i * step */
    struct cpu_share cpus;
    unsigned width;       /* the number of parts */
    unsigned leader_part; /* or `width` if the leader only waits */
    uint32_t least_chunk, chunk_divisor;
    alignas(CACHE_LINE) atomic_uint helpers; /* offers that are neither withdrawn nor finished */
    atomic_uint next_to_wake;
    _Atomic uint64_t busy_time;
    struct part parts[];
};

/* Parts are spread over the share, so that a narrow job gets whole cores and every node's bandwidth. */
static unsigned worker_of_part(const struct job *job, unsigned part)
{
    return job->cpus.first + divide_up((uint64_t)part * job->cpus.count, job->width);
}

static unsigned part_of_worker(const struct job *job, unsigned worker)
{
    return (worker - job->cpus.first) * job->width / job->cpus.count;
}

/* Runs one chunk of a part. False if none was left. */
static bool run_chunk(struct job *job, unsigned part, unsigned thread)
{
    _Atomic uint64_t *steps = &job->parts[part].steps;
    uint64_t old = atomic_load_explicit(steps, memory_order_relaxed), first, size, rest;
    do {
        uint64_t front = (uint32_t)old, back = old >> 32;
        if (front == back)
            return false;
        size = (back - front) / job->chunk_divisor;
        size = back - front < 2 * job->least_chunk ? back - front : max_u64(size, job->least_chunk);
        first = part == thread ? front : back - size;
        rest = part == thread ? old + size : old - (size << 32);
    } while (!atomic_compare_exchange_weak(steps, &old, rest));

    first = job->origin + first * job->step;
    job->range.run(job->range.data, first, first + min_u64(size * job->step, job->range.count - first),
                   thread);
    return true;
}

static void run_parts(struct job *job, unsigned thread)
{
    uint64_t start = clock_now(), end = start;
    for (unsigned i = 0; i < job->width; i++)
        while (run_chunk(job, (thread + i) % job->width, thread))
            end = clock_now();
    atomic_fetch_add_explicit(&job->busy_time, end - start, memory_order_relaxed);
}

/* Each thread wakes a few more, so that nobody makes hundreds of system calls. */
static void wake_helpers(struct job *job)
{
    for (unsigned woken = 0; woken < WAKES_PER_THREAD && job->next_to_wake < job->width;) {
        unsigned part = job->next_to_wake++;
        if (part < job->width && part != job->leader_part)
            woken += worker_wake(worker_of_part(job, part));
    }
}

static void help(struct worker_task *task, unsigned worker)
{
    struct job *job = CONTAINER_OF(task, struct job, task);
    wake_helpers(job);
    run_parts(job, part_of_worker(job, worker));
    if (atomic_fetch_sub(&job->helpers, 1) == LEADER_SLEEPS + 1)
        futex_wake(&job->helpers);
}

/* Returns whether any worker took the offer. */
static bool recruit(struct job *job)
{
    unsigned refused = 0;
    job->helpers = job->width;
    for (unsigned part = 0; part < job->width; part++)
        refused += part == job->leader_part || !worker_offer(worker_of_part(job, part), &job->task);
    job->helpers -= refused;
    return refused < job->width;
}

static void withdraw_offers(struct job *job)
{
    for (unsigned part = 0; part < job->width; part++)
        if (part != job->leader_part && worker_withdraw(worker_of_part(job, part), &job->task))
            job->helpers--;
}

static void await_helpers(struct job *job, uint64_t spin_time)
{
    for (struct spin spin = {.limit = spin_time}; job->helpers && spin_again(&spin);)
        continue;
    unsigned helpers = job->helpers ? atomic_fetch_or(&job->helpers, LEADER_SLEEPS) : 0;
    for (; helpers & ~LEADER_SLEEPS; helpers = job->helpers)
        futex_wait(&job->helpers, helpers | LEADER_SLEEPS, 0);
}

/* The leader stands in for the worker on its CPU. On a CPU outside a sub-device, it stays out of the work. */
static unsigned choose_leader_part(const struct job *job)
{
    int nearest = workers_nearest();
    if (nearest == NO_WORKER)
        return 0;
    return nearest - job->cpus.first < job->cpus.count ? part_of_worker(job, nearest) : job->width;
}

static void divide(struct job *job, uint64_t steps, uint64_t cost)
{
    uint64_t part_steps = steps / job->width, part_cost = cost ? cost / job->width : LONG_PART;
    job->chunk_divisor = part_cost >= LONG_PART ? 4 : 2;
    job->least_chunk =
        max_u64(part_steps / min_u64(divide_up(part_cost + 1, COST_PER_CHUNK), FINEST_SPLIT), 1);
    for (uint64_t part = 0; part < job->width; part++)
        atomic_init(&job->parts[part].steps,
                    steps * part / job->width | steps * (part + 1) / job->width << 32);
}

static uint64_t lead(struct job *job)
{
    bool has_helpers = recruit(job);
    wake_helpers(job);
    bool takes_part = job->leader_part < job->width || !has_helpers;
    if (takes_part) {
        run_parts(job, job->leader_part % job->width);
        withdraw_offers(job);
    }
    await_helpers(job, takes_part ? LEADER_SPIN : 0);
    return job->busy_time;
}

static uint64_t run_alone(const struct range *range, uint64_t first, uint64_t start_time)
{
    range->run(range->data, first, range->count, 0);
    return clock_now() - start_time;
}

/* Runs the units from `origin` on, which are thought to take `cost`. */
static uint64_t run_shared(struct cpu_share cpus, const struct range *range, uint64_t origin, uint64_t cost)
{
    uint64_t grain = max_u64(range->grain, 1), units = range->count - origin;
    uint64_t step = grain * divide_up(divide_up(units, grain), MAX_STEPS), steps = divide_up(units, step);
    cpus.count = machine()->cpu_count > 1 ? workers_start(cpus) : 0;
    unsigned width = min_u64(min_u64(cpus.count, steps), cost ? cost / COST_PER_THREAD : cpus.count);
    width = range->is_solo ? min_u64(width, 1) : width;
    size_t size = sizeof(struct job) + width * sizeof(struct part);
    struct job *job = width ? block_allocate(size) : NULL;
    if (!job)
        return run_alone(range, origin, clock_now());

    *job = (struct job){
        .task = {help}, .range = *range, .origin = origin, .step = step, .cpus = cpus, .width = width};
    job->leader_part = choose_leader_part(job);
    divide(job, steps, cost);
    uint64_t busy_time = lead(job);
    block_free(job, size);
    return busy_time;
}

/* Starts alone on a range that should be small, and calls for help if its beginning says otherwise. */
static uint64_t run_probing(struct cpu_share cpus, const struct range *range)
{
    uint64_t probe = round_up(divide_up(range->count, PROBE_FRACTION), max_u64(range->grain, 1));
    uint64_t start = clock_now();
    range->run(range->data, 0, probe, 0);
    uint64_t elapsed = clock_now() - start;
    if (elapsed < COST_PER_THREAD)
        return run_alone(range, probe, start);
    return elapsed + run_shared(cpus, range, probe, elapsed * (PROBE_FRACTION - 1));
}

uint64_t pool_run(struct cpu_share cpus, const struct range *range)
{
    if (range->count == 0)
        return range->cost;
    if (range->count <= max_u64(range->grain, 1))
        return max_u64(run_alone(range, 0, clock_now()), 1);
    bool is_small = range->cost && range->cost < 2 * COST_PER_THREAD;
    return max_u64(is_small ? run_probing(cpus, range) : run_shared(cpus, range, 0, range->cost), 1);
}
