/* Brings threads to a range and sees them off again. cpu_plan.c says how many, and parts.c what each runs.
 *
 * The leader offers slots to a few workers, and each of those to a few more. An offer is only an offer:
 * whoever made it withdraws it once no work is left, and turns to the next slot if its worker is busy.
 * Threads leave through the same tree, so nobody waits but the leader, and no word is written by all. */
#include "devices/cpu/pool.h"
#include "devices/cpu/parts.h"
#include "devices/cpu/workers.h"
#include "util/clock.h"
#include "util/spare.h"
#include "util/thread.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum {
    LEADER_SPIN = 200 * MICROSECOND,
    OUTSIDER_PATIENCE = MILLISECOND, /* of a leader that leaves the work to a sub-device's own CPUs */
    UNTIMED_COST = 2 * MICROSECOND,
    TIMED_ONE_IN = 8,
    LEAST_TIME_SLICE = 500 * MICROSECOND,
    LEADER_SLEEPS = 1 << 30, /* a bit of the root's `present` */
};

/* Counts a thread and its offers that are neither withdrawn nor finished. The last to leave tells `parent`.
 */
struct tally {
    atomic_uint present;
    _Atomic uint64_t busy_time;
    struct tally *parent;
};

struct slot {
    alignas(2 * CACHE_LINE) struct worker_task task;
    struct team *team;
    struct slot *next_offered;
    struct tally tally;
    unsigned worker, rank, end; /* it is to call the ranks between its own and `end` */
    atomic_bool has_called;
};

/* The slots that are called together: at the start, or when more help is needed. Ranks count from the
 * leader's slot. */
struct team {
    struct job *job;
    struct team *earlier;
    unsigned count, leader_slot;
    struct slot slots[]; /* by rank, and written when offered */
};

struct job {
    struct range range;
    uint64_t step, start; /* step i starts at unit i * step */
    struct cpu_plan plan;
    unsigned most_threads;
    int leader; /* the worker whose CPU it is on, if that is one of the job's */
    bool leader_stays_out;
    struct team *first_team, *_Atomic latest_team;
    struct job *next_unused;
    struct worker_task when_overdue;
    struct parts parts;
    alignas(CACHE_LINE) struct tally root;
    struct latch is_joined, is_drained; /* only if the leader stays out */
    atomic_bool has_stand_in;
};

/* An offer to a spare thread. Whichever side comes second frees it. */
struct stand_in {
    struct job *_Atomic job;
};

/* One thread's share in a job. */
struct member {
    struct job *job;
    struct tally *tally;
    struct slot *offered;
    struct stand_in *stand_in;
    const struct slot *slot; /* NULL unless it is a worker that was called */
    bool skips_timing;
};

/* ---- Calling for help ---- */

static void stand_in(void *data);
static void take_slot(struct worker_task *task, unsigned worker);

static atomic_uint stand_in_count;

/* Units that run side by side cannot wait for a busy worker, which may be waiting for them. */
static void call_stand_in(struct member *self)
{
    struct stand_in *offer = stand_in_count++ < MAX_CPUS ? malloc(sizeof *offer) : NULL;
    if (offer) {
        atomic_init(&offer->job, self->job);
        self->job->root.present++;
        if (spare_start(stand_in, offer)) {
            self->stand_in = offer;
            return;
        }
        self->job->root.present--;
    }
    free(offer);
    stand_in_count--;
}

static void replace_missing_worker(struct member *self)
{
    if (self->job->plan.is_side_by_side && !atomic_exchange(&self->job->has_stand_in, true))
        call_stand_in(self);
}

static unsigned slot_number(const struct team *team, unsigned rank)
{
    return (team->leader_slot + rank) % team->count;
}

/* Returns whether the slot's worker will call the ranks after its own, up to `end`. */
static bool offer_slot(struct member *self, struct team *team, unsigned rank, unsigned end)
{
    struct slot *slot = &team->slots[rank];
    *slot = (struct slot){
        .task = {take_slot},
        .team = team,
        .next_offered = self->offered,
        .tally = {.present = 1, .parent = self->tally},
        .worker = worker_of_slot(self->job->parts.cpus, team->count, slot_number(team, rank)),
        .rank = rank,
        .end = end,
    };
    self->tally->present++;
    enum offer_outcome outcome = worker_offer(slot->worker, &slot->task);
    if (outcome == OFFER_REFUSED)
        self->tally->present--;
    else
        self->offered = slot;
    if (outcome == OFFER_ACCEPTED)
        return true;
    replace_missing_worker(self);
    return atomic_exchange(&slot->has_called, true);
}

static void call_ranks(struct member *self, struct team *team, unsigned first, unsigned end)
{
    for (unsigned stride = calling_stride(end - first); first < end; first += stride) {
        unsigned run_end = min_u64(first + stride, end);
        for (unsigned rank = first; rank < run_end && !offer_slot(self, team, rank, run_end);)
            rank++;
    }
}

static void call_team(struct member *self, struct team *team, unsigned count)
{
    struct job *job = self->job;
    team->job = job;
    team->count = count;
    team->leader_slot = job->leader == NO_WORKER ? 0 : slot_of_worker(job->parts.cpus, count, job->leader);
    call_ranks(self, team, !job->leader_stays_out, count);
}

static struct team *allocate_team(unsigned count)
{
    return aligned_alloc(alignof(struct team), sizeof(struct team) + count * sizeof(struct slot));
}

/* Returns how many threads the job is to have. */
static unsigned follow_plan(struct member *self, uint64_t elapsed, uint64_t cost_left)
{
    struct job *job = self->job;
    unsigned current = atomic_load_explicit(&job->parts.threads, memory_order_relaxed);
    unsigned wanted = cpu_plan_revise(&job->plan, current, job->most_threads, elapsed, cost_left);
    wanted = min_u64(wanted, job->most_threads);
    if (wanted == current || !atomic_compare_exchange_strong(&job->parts.threads, &current, wanted))
        return current;
    struct team *team = wanted > current ? allocate_team(wanted) : NULL;
    if (team) {
        team->earlier = atomic_exchange(&job->latest_team, team);
        call_team(self, team, wanted);
    }
    return wanted;
}

/* ---- Working and leaving ---- */

static void run_chunk(const struct job *job, struct chunk chunk)
{
    uint64_t first = chunk.first * job->step;
    uint64_t end = chunk.end == job->parts.steps ? job->range.count : chunk.end * job->step;
    job->range.run(job->range.data, first, end);
}

/* Since the thread last asked. */
static bool was_preempted(void)
{
    static _Thread_local long switches;
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    long before = switches;
    switches = usage.ru_nivcsw;
    return switches != before;
}

/* Runs chunks from `start` on, and returns when it stopped, or 0 if that was not timed. Both count from the
 * job's start. */
static uint64_t work(struct member *self, struct taker taker, uint64_t start)
{
    struct job *job = self->job;
    uint64_t elapsed = start;
    for (struct chunk chunk; parts_take(&job->parts, &taker, elapsed, &chunk);) {
        run_chunk(job, chunk);
        /* If the rest turns out slow after all, the watcher calls for help. */
        if (self->skips_timing && taker.step_time && elapsed <= cpu_plan_deadline(&job->plan) &&
            atomic_load_explicit(&job->parts.threads, memory_order_relaxed) == 1) {
            if (chunk.end == job->parts.steps)
                return 0;
            taker.steps_done += taker.size;
            continue;
        }
        elapsed = clock_now() - job->start;
        taker.was_preempted =
            job->plan.is_in_order && elapsed - taker.since > LEAST_TIME_SLICE && was_preempted();
        unsigned threads = follow_plan(self, elapsed, taker_finish_chunk(&taker, elapsed));
        if (self->slot && !slot_is_kept(self->slot->rank, self->slot->team->count, threads))
            break;
    }
    return elapsed;
}

/* Returns how many were still open. */
static unsigned withdraw_offers(struct member *self)
{
    unsigned count = 0;
    for (struct slot *slot = self->offered; slot; slot = slot->next_offered)
        count += worker_withdraw(slot->worker, &slot->task);
    if (self->stand_in && atomic_exchange(&self->stand_in->job, NULL))
        self->job->root.present--;
    else
        free(self->stand_in);
    return count;
}

/* The job may be gone when this returns. */
static void leave(struct member *self, uint64_t busy_time)
{
    unsigned leaving = 1 + withdraw_offers(self);
    for (struct tally *tally = self->tally, *parent;; tally = parent, leaving = 1) {
        parent = tally->parent;
        atomic_fetch_add_explicit(&tally->busy_time, busy_time, memory_order_relaxed);
        unsigned present = atomic_fetch_sub(&tally->present, leaving) - leaving;
        if (present == LEADER_SLEEPS)
            futex_wake(&tally->present);
        if (present || !parent)
            return;
        busy_time = atomic_load_explicit(&tally->busy_time, memory_order_relaxed);
    }
}

static void help(struct member *self, struct taker taker)
{
    struct job *job = self->job;
    if (job->leader_stays_out && !latch_is_open(&job->is_joined))
        latch_open(&job->is_joined);
    uint64_t start = clock_now() - job->start, busy_time = work(self, taker, start) - start;
    if (job->leader_stays_out && !latch_is_open(&job->is_drained))
        latch_open(&job->is_drained);
    leave(self, busy_time);
}

static struct taker taker_for(const struct job *job, int worker, unsigned part)
{
    bool is_inside = worker - job->parts.cpus.first < job->parts.cpus.count;
    return (struct taker){.neighbours = is_inside ? worker_neighbours(worker) : NULL, .part = part};
}

static void take_slot(struct worker_task *task, unsigned worker)
{
    struct slot *slot = CONTAINER_OF(task, struct slot, task);
    struct member self = {.job = slot->team->job, .tally = &slot->tally, .slot = slot};
    if (slot->rank + 1 < slot->end && !atomic_exchange(&slot->has_called, true))
        call_ranks(&self, slot->team, slot->rank + 1, slot->end);
    bool is_late = slot->team != self.job->first_team;
    unsigned part = is_late ? late_part(&self.job->parts, worker) : slot_number(slot->team, slot->rank);
    help(&self, taker_for(self.job, (int)worker, part));
}

/* Each that finds a unit calls the next, until none is left without a thread. */
static void stand_in(void *data)
{
    struct stand_in *offer = data;
    struct job *job = atomic_exchange(&offer->job, NULL);
    if (job) {
        struct member self = {.job = job, .tally = &job->root};
        struct taker taker = {.part = NO_PART};
        uint64_t start = clock_now();
        struct chunk chunk;
        if (parts_take(&job->parts, &taker, 0, &chunk)) {
            call_stand_in(&self);
            do
                run_chunk(job, chunk);
            while (parts_take(&job->parts, &taker, 0, &chunk));
        }
        leave(&self, clock_now() - start);
    } else {
        free(offer);
    }
    stand_in_count--;
}

/* No thread has come back from its chunk to ask for help, so the chunks must be very long. */
static void join_overdue(struct worker_task *task, unsigned worker)
{
    struct job *job = CONTAINER_OF(task, struct job, when_overdue);
    struct member self = {.job = job, .tally = &job->root};
    follow_plan(&self, clock_now() - job->start, UINT64_MAX);
    bool is_inside = worker - job->parts.cpus.first < job->parts.cpus.count;
    help(&self, taker_for(job, (int)worker, is_inside ? late_part(&job->parts, worker) : NO_PART));
}

/* ---- Leading ---- */

/* A thread keeps its jobs, since their parts must start zeroed. It has several if ranges nest. */
static _Thread_local struct job *unused_jobs;
static pthread_key_t thread_end;

static void free_jobs(void *list)
{
    for (struct job **jobs = list, *job; (job = *jobs); free(job))
        *jobs = job->next_unused;
}

AT_LOAD static void free_jobs_when_threads_end(void)
{
    pthread_key_create(&thread_end, free_jobs);
}

static struct job *allocate_job(void)
{
    size_t cpus = machine()->cpu_count, head = round_up(sizeof(struct job), alignof(struct part));
    size_t parts = parts_needed(cpus);
    size_t size = head + parts * sizeof(struct part) + sizeof(struct team) + cpus * sizeof(struct slot);
    struct job *job = aligned_alloc(alignof(struct part), size);
    if (!job)
        return NULL;
    memset(job, 0, size);
    job->parts.array = (struct part *)((char *)job + head);
    job->parts.capacity = parts;
    job->first_team = (struct team *)(job->parts.array + parts);
    job->when_overdue.run = join_overdue;
    pthread_setspecific(thread_end, (const void *)&unused_jobs);
    return job;
}

static void await_helpers(struct tally *root, uint64_t spin_time)
{
    for (struct spin spin = {.limit = spin_time}; root->present && spin_again(&spin);)
        continue;
    unsigned present = root->present ? atomic_fetch_or(&root->present, LEADER_SLEEPS) : 0;
    for (; present & ~LEADER_SLEEPS; present = root->present)
        futex_wait(&root->present, present | LEADER_SLEEPS, 0);
}

/* Returns whether others have taken all the work. */
static bool stay_out(struct job *job)
{
    return latch_wait(&job->is_joined, 0, OUTSIDER_PATIENCE) && latch_wait(&job->is_drained, 0, 0) &&
           job->parts.threads >= job->plan.threads;
}

static struct range_times lead(struct job *job)
{
    struct member self = {.job = job, .tally = &job->root};
    bool is_narrow = job->plan.threads < job->most_threads;
    atomic_store_explicit(&job->root.present, 1 + is_narrow, memory_order_relaxed);
    int watched = is_narrow ? workers_watch_task(&job->when_overdue, job->parts.cpus, job->leader,
                                                 job->start + cpu_plan_deadline(&job->plan))
                            : NO_WORKER;
    bool is_alone = job->plan.threads == 1 && !job->leader_stays_out;
    /* Reading the clock is a tenth of a small launch, so one that begins as expected is seldom timed. */
    self.skips_timing = is_alone && watched != NO_WORKER && job->plan.cost < UNTIMED_COST &&
                        job->parts.range_number * 0x9e3779b9U > UINT32_MAX / TIMED_ONE_IN;
    if (!is_alone)
        call_team(&self, job->first_team, job->plan.threads);
    if (job->parts.steps > job->plan.threads)
        replace_missing_worker(&self);

    bool works = !job->leader_stays_out || !stay_out(job);
    uint64_t start = is_alone ? 0 : clock_now() - job->start;
    unsigned part = job->leader_stays_out ? outsider_part(&job->parts)
                    : is_alone            ? 0
                                          : job->first_team->leader_slot;
    uint64_t end = works ? work(&self, taker_for(job, job->leader, part), start) : start;

    bool is_unseen = is_narrow && (watched == NO_WORKER || workers_unwatch_task(watched, &job->when_overdue));
    unsigned leaving = 1 + is_unseen + withdraw_offers(&self);
    if (is_alone && is_unseen && !self.offered && !self.stand_in)
        return (struct range_times){end, end};
    if (!end && self.skips_timing)
        end = clock_now() - job->start;
    job->root.present -= leaving;
    await_helpers(&job->root, works ? LEADER_SPIN : 0);
    /* A thread that was sent away may have left steps in its part after the others had stopped looking. */
    if (job->parts.threads < job->plan.threads)
        work(&self, taker_for(job, job->leader, part), end);
    return (struct range_times){clock_now() - job->start, job->root.busy_time + end - start};
}

static struct range_times run_alone(const struct range *range)
{
    uint64_t start = clock_now();
    range->run(range->data, 0, range->count);
    uint64_t elapsed = clock_now() - start;
    return (struct range_times){elapsed, elapsed};
}

/* The leader stands in for the worker on its CPU. On a CPU outside a sub-device, it stays out of large work
 * if a worker takes that up. */
static void place_leader(struct job *job, struct cpu_share cpus)
{
    int nearest = workers_nearest();
    bool is_inside = nearest != NO_WORKER && nearest - cpus.first < cpus.count;
    job->leader = is_inside ? nearest : NO_WORKER;
    job->leader_stays_out = nearest != NO_WORKER && !is_inside && !cpu_plan_is_small(&job->plan);
    if (job->leader_stays_out)
        job->is_joined.state = job->is_drained.state = LATCH_CLOSED;
}

struct range_times pool_run(struct cpu_share cpus, const struct range *range, const struct cpu_plan *plan)
{
    uint64_t grain = max_u64(range->grain, 1);
    if (range->count <= grain || plan->is_one_piece)
        return range->count ? run_alone(range) : (struct range_times){0};
    struct job **unused = &unused_jobs, *job = *unused;
    cpus.count = machine()->cpu_count > 1 ? workers_start(cpus) : 0;
    if (!cpus.count || (!job && !(job = allocate_job())))
        return run_alone(range);
    *unused = job->next_unused;

    uint64_t steps = grain > 1 ? divide_up(range->count, grain) : range->count;
    job->step = grain;
    if (steps > MAX_STEPS) {
        job->step *= divide_up(steps, MAX_STEPS);
        steps = divide_up(range->count, job->step);
    }
    job->range = *range;
    job->most_threads = min_u64(cpus.count, steps);
    job->plan = *plan;
    job->plan.threads = min_u64(plan->threads, job->most_threads);
    job->plan.usual_threads = min_u64(plan->usual_threads, job->most_threads);
    atomic_store_explicit(&job->root.busy_time, 0, memory_order_relaxed);
    atomic_store_explicit(&job->has_stand_in, false, memory_order_relaxed);
    place_leader(job, cpus);
    parts_reset(&job->parts, cpus, steps, &job->plan);
    job->start = clock_now();
    struct range_times times = lead(job);

    for (struct team *team; (team = job->latest_team); free(team))
        job->latest_team = team->earlier;
    job->next_unused = *unused;
    *unused = job;
    return times;
}
