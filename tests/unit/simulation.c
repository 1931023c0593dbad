/* The code that decides a launch's CPUs, calls them and shares out its groups, run in simulated time on
 * machines of 8 to 256 CPUs. docs/runtime.md states the model. */
#include "devices/cpu/parts.h"
#include "runtime/variants/launch_cpus.h"
#include "util/clock.h"
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

/* Nanoseconds. */
enum {
    OFFER_TIME = 100,   /* for the caller */
    OFFER_DELAY = 300,  /* until a spinning worker starts */
    WAKE_TIME = 1500,   /* for the caller, if the worker sleeps */
    WAKE_DELAY = 20000, /* until that one starts */
    CHUNK_TIME = 100,
    STEAL_TIME = 1000, /* for each attempt */
    LEAVE_TIME = 500,
};

enum { MOST_CPUS = 256, GROUPS_PER_CPU = 1024, MOST_GROUPS = MOST_CPUS * GROUPS_PER_CPU };

static const struct model {
    unsigned cpus, cpus_per_node, cpus_per_cache;
    bool is_hybrid; /* the second half of each node runs at half speed */
} models[] = {{8, 4, 4, false},     {8, 8, 4, true},      {64, 16, 8, false}, {64, 32, 8, true},
              {256, 32, 16, false}, {240, 60, 12, false}, {256, 64, 16, true}};

enum shape { EVEN, RAMP, RANDOM, HOT_SPOT, SHAPES };
enum guess { FIRST_LAUNCH, RIGHT_GUESS, LOW_GUESS, GUESSES };

static unsigned seed;

static double random_fraction(void)
{
    return (rand_r(&seed) + 1.0) / (RAND_MAX + 2.0);
}

static double speed_of(const struct model *model, unsigned cpu)
{
    return model->is_hybrid && cpu % model->cpus_per_node >= model->cpus_per_node / 2 ? 0.5 : 1;
}

/* ---- One launch ---- */

static struct thread {
    struct neighbours neighbours;
    struct taker taker;
    double next;               /* when it acts again, or INFINITY */
    unsigned slots, rank, end; /* it has to call the ranks between its own and `end` */
    bool has_joined;
} threads[MOST_CPUS];

static struct simulation {
    const struct model *model;
    struct cpu_plan plan;
    struct parts parts;
    double work_before[MOST_GROUPS + 1];
    double busy, remote_work;
    bool workers_sleep;
    unsigned most_calls; /* by one thread */
} launch;

static struct cpu_share all_cpus(void)
{
    return (struct cpu_share){0, launch.model->cpus};
}

/* As pool.c does, with the leader on CPU 0. Returns when the caller is done. */
static double call_ranks(double now, unsigned slots, unsigned first, unsigned end, unsigned *calls)
{
    for (unsigned stride = calling_stride(end - first); first < end; first += stride, ++*calls) {
        unsigned rank = first, last = min_u64(first + stride, end);
        for (; rank < last && threads[worker_of_slot(all_cpus(), slots, rank)].has_joined; rank++)
            now += OFFER_TIME;
        if (rank == last)
            continue;
        unsigned cpu = worker_of_slot(all_cpus(), slots, rank);
        struct thread *called = &threads[cpu];
        now += launch.workers_sleep ? WAKE_TIME : OFFER_TIME;
        called->next = now + (launch.workers_sleep ? WAKE_DELAY : OFFER_DELAY);
        called->has_joined = true;
        called->slots = slots, called->rank = rank, called->end = last;
        called->taker.part = slots == launch.parts.slots ? rank : late_part(&launch.parts, cpu);
    }
    return now;
}

static double call_help(struct thread *self, double now)
{
    unsigned calls = 0;
    if (self->end) {
        now = call_ranks(now, self->slots, self->rank + 1, self->end, &calls);
        launch.most_calls = max_u64(launch.most_calls, calls);
        self->end = 0;
        return now;
    }
    uint64_t cost_left = taker_finish_chunk(&self->taker, (uint64_t)now);
    unsigned current = launch.parts.threads;
    launch.parts.threads =
        cpu_plan_revise(&launch.plan, current, launch.model->cpus, (uint64_t)now, cost_left);
    return launch.parts.threads > current
               ? call_ranks(now, launch.parts.threads, 1, launch.parts.threads, &calls)
               : now;
}

/* Returns false when the thread leaves. */
static bool act(unsigned cpu)
{
    const struct model *model = launch.model;
    struct thread *self = &threads[cpu];
    double now = self->next;
    if (self->end || self->taker.size) {
        self->next = call_help(self, now);
        self->taker.size = 0;
        if (self->next > now)
            return true;
    }
    struct chunk chunk;
    unsigned steals = self->taker.steals;
    bool has_chunk = parts_take(&launch.parts, &self->taker, (uint64_t)now, &chunk);
    self->next = now + (self->taker.steals - steals) * STEAL_TIME;
    if (!has_chunk)
        return false;
    double work = launch.work_before[chunk.end] - launch.work_before[chunk.first];
    bool is_remote =
        chunk.first * model->cpus / launch.parts.steps / model->cpus_per_node != cpu / model->cpus_per_node;
    self->next += CHUNK_TIME + work / speed_of(model, cpu);
    launch.busy += self->next - now;
    launch.remote_work += is_remote ? work : 0;
    return true;
}

static struct range_times simulate(struct cpu_plan plan, unsigned groups)
{
    static struct part part_array[NO_PART];
    struct place places[MOST_CPUS];
    const struct model *model = launch.model;
    for (unsigned cpu = 0; cpu < model->cpus; cpu++)
        places[cpu] = (struct place){
            cpu, {[DOMAIN_NUMA] = cpu / model->cpus_per_node, [DOMAIN_L3] = cpu / model->cpus_per_cache}};
    for (unsigned cpu = 0; cpu < model->cpus; cpu++)
        threads[cpu] = (struct thread){topology_neighbours(places, model->cpus, cpu),
                                       {.neighbours = &threads[cpu].neighbours},
                                       .next = INFINITY};
    threads[0].next = 0, threads[0].has_joined = true, threads[0].slots = threads[0].end = plan.threads;
    launch.plan = plan;
    launch.parts.array = part_array;
    launch.busy = launch.remote_work = 0;
    parts_reset(&launch.parts, all_cpus(), groups, &plan);

    for (double end = 0;;) {
        unsigned first = 0;
        for (unsigned cpu = 1; cpu < model->cpus; cpu++)
            first = threads[cpu].next < threads[first].next ? cpu : first;
        if (threads[first].next == INFINITY)
            return (struct range_times){(uint64_t)end + LEAVE_TIME, (uint64_t)launch.busy};
        if (!act(first)) {
            end = fmax(end, threads[first].next);
            threads[first].next = INFINITY;
        }
    }
}

static double weight_of(enum shape shape, double position, double hot_start)
{
    switch (shape) {
    case RAMP:
        return position;
    case RANDOM:
        return -log(random_fraction());
    case HOT_SPOT: /* a tenth of the groups has half of the work */
        return position >= hot_start && position < hot_start + 0.1 ? 9 : 1;
    default:
        return 1;
    }
}

/* The launch's time over the ideal one, in which its work is split freely and all CPUs start as soon as one
 * worker can. */
static double slowdown(const struct model *model, enum shape shape, enum guess guess, double ideal)
{
    unsigned groups = model->cpus * GROUPS_PER_CPU;
    double capacity = 0, hot_start = 0.9 * random_fraction();
    for (unsigned cpu = 0; cpu < model->cpus; cpu++)
        capacity += speed_of(model, cpu);
    for (unsigned i = 0; i < groups; i++)
        launch.work_before[i + 1] = launch.work_before[i] + weight_of(shape, (i + 0.5) / groups, hot_start);
    double scale = ideal * capacity / launch.work_before[groups];
    for (unsigned i = 1; i <= groups; i++)
        launch.work_before[i] *= scale;

    launch.model = model;
    struct launch_history history = {0};
    const struct launch_facts facts = {.groups = groups, .items = groups * 64.0, .cpus = model->cpus};
    struct cpu_plan plan = launch_cpus_decide(&history, &facts);
    if (guess != FIRST_LAUNCH) {
        const uint64_t light = 1000 + rand_r(&seed) % (2000 * model->cpus);
        struct range_times times =
            guess == LOW_GUESS ? (struct range_times){light, light} : simulate(plan, groups);
        launch_cpus_learn(&history, &facts, &plan, times);
        plan = launch_cpus_decide(&history, &facts);
    }
    return (double)simulate(plan, groups).elapsed / (ideal + (launch.workers_sleep ? WAKE_DELAY : 0));
}

static double worst_slowdown(const struct model *model, double ideal, bool workers_sleep)
{
    double worst = 0;
    launch.workers_sleep = workers_sleep;
    for (enum shape shape = 0; shape < SHAPES; shape++)
        for (enum guess guess = 0; guess < GUESSES; guess++)
            worst = fmax(worst, slowdown(model, shape, guess, ideal));
    return worst;
}

static void launches_come_within_a_tenth_of_the_ideal(void **state)
{
    (void)state;
    seed = 1;
    for (const struct model *model = models; model < models + COUNT_OF(models); model++)
        for (uint64_t ideal = MILLISECOND; ideal <= 100 * MILLISECOND; ideal *= 10) {
            double spinning = worst_slowdown(model, (double)ideal, false);
            double sleeping = worst_slowdown(model, (double)ideal, true);
            print_message("%3u CPUs%s, %3lu ms: at worst %.3f, or %.3f from sleep\n", model->cpus,
                          model->is_hybrid ? ", hybrid" : "", ideal / MILLISECOND, spinning, sleeping);
            assert_true(fmax(spinning, sleeping) <= 1.1);
        }
}

static void an_even_launch_stays_on_its_nodes_and_nobody_calls_many(void **state)
{
    (void)state;
    seed = 2;
    launch.workers_sleep = false;
    for (const struct model *model = models; model < models + COUNT_OF(models); model++) {
        launch.most_calls = 0;
        slowdown(model, EVEN, RIGHT_GUESS, MILLISECOND);
        assert_true(launch.remote_work < 0.02 * launch.busy);
        assert_in_range(launch.most_calls, 1, 16);
    }
}

/* One thread alone drains its own part, then its cache's, then its node's, and then the rest. */
static void thieves_go_to_the_nearest_first(void **state)
{
    (void)state;
    static struct part part_array[NO_PART];
    struct parts parts = {.array = part_array};
    const struct neighbours neighbours = {.cache = {72, 12}, .node = {60, 60}};
    const struct cpu_plan plan = cpu_plan_for_cost(0, 240);
    parts_reset(&parts, (struct cpu_share){0, 240}, 240, &plan);
    struct taker taker = {&neighbours, .part = 80};
    unsigned count = 0;
    for (struct chunk chunk; parts_take(&parts, &taker, 0, &chunk); count++) {
        assert_int_equal(chunk.first - 72 < 12, count < 12);
        assert_int_equal(chunk.first - 60 < 60, count < 60);
    }
    assert_int_equal(count, 240);
}

/* ---- Trials of fewer CPUs, over many launches ---- */

/* The time of a launch on so many threads, as a fraction of its time on one. */
typedef double scaling(unsigned count);

static double scales(unsigned count)
{
    return 1.0 / count;
}

/* All groups want one cache line. */
static double fights(unsigned count)
{
    return count == 1 ? 1 : 5;
}

static double peaks_at_four(unsigned count)
{
    return 1.0 / count + count / 16.0;
}

struct outcome {
    double total, untried; /* nanoseconds, and what they would have been with no trial */
    double worst;          /* of one launch, over its untried time */
    unsigned threads;      /* in the end */
};

/* Every other launch is `swing` times as heavy. A trial is called off when the plan says so, to a 24th. */
static struct outcome run_launches(struct launch_history *history, scaling *time_on, unsigned cpus,
                                   double work, double items, unsigned swing)
{
    const struct launch_facts facts = {.groups = 1 << 16, .items = items, .cpus = cpus, .is_settled = true};
    struct outcome outcome = {0};
    for (unsigned i = 0; i < 20000; i++) {
        struct cpu_plan plan = launch_cpus_decide(history, &facts);
        double alone = work * (i % 2 ? swing : 1) * (0.97 + 0.06 * random_fraction());
        double untried = alone * time_on(plan.usual_threads), elapsed = 0, busy = 0, left = 1;
        for (unsigned count = plan.threads; left > 0;) {
            double whole = alone * time_on(count), time = fmin(left * whole, untried / 24);
            left = time < left * whole ? left - time / whole : 0;
            elapsed += time, busy += time * count;
            count = cpu_plan_revise(&plan, count, cpus, (uint64_t)elapsed, 0);
        }
        launch_cpus_learn(history, &facts, &plan, (struct range_times){(uint64_t)elapsed, (uint64_t)busy});
        outcome = (struct outcome){outcome.total + elapsed, outcome.untried + untried,
                                   fmax(outcome.worst, elapsed / untried), plan.usual_threads};
    }
    return outcome;
}

static void check_trials(struct outcome outcome, unsigned least_threads, unsigned most_threads)
{
    assert_true(outcome.total <= 1.02 * outcome.untried);
    assert_true(outcome.worst <= 2);
    assert_in_range(outcome.threads, least_threads, most_threads);
}

static void trials_find_the_best_number_of_cpus_and_cost_little(void **state)
{
    (void)state;
    seed = 3;
    for (unsigned cpus = 2; cpus <= MOST_CPUS; cpus *= cpus == 64 ? 4 : cpus == 8 ? 8 : 4) {
        for (uint64_t work = MILLISECOND; work <= SECOND; work *= 30) {
            struct launch_history history = {0};
            check_trials(run_launches(&history, scales, cpus, (double)work, 1e6, 1), cpus, cpus);
            /* Each size of launch has an answer of its own, which changes when the kernel's habits do. */
            check_trials(run_launches(&history, fights, cpus, (double)work, 1e8, 1), 1, 1);
            check_trials(run_launches(&history, scales, cpus, (double)work, 1e6, 1), cpus, cpus);
            assert_int_equal(run_launches(&history, scales, cpus, (double)work, 1e8, 1).threads, cpus);
            check_trials(run_launches(&history, peaks_at_four, cpus, (double)work, 1e4, 1), min_u64(cpus, 4),
                         4);
        }
    }
}

static void light_and_heavy_launches_by_turns_do_not_mislead(void **state)
{
    (void)state;
    seed = 4;
    for (unsigned cpus = 2; cpus <= 128; cpus *= 4) {
        const double work = 100.0 * MILLISECOND, best = 20000 * (work + 500 * work) / 2 / cpus;
        assert_true(run_launches(&(struct launch_history){0}, scales, cpus, work, 1e6, 500).total <
                    1.1 * best);
    }
}

static bool is_one_piece(double most_instructions, uint64_t last_time)
{
    struct launch_history history = {0};
    const struct launch_facts facts = {
        .groups = 64, .items = 4096, .most_instructions = most_instructions, .cpus = 8};
    struct cpu_plan plan = launch_cpus_decide(&history, &facts);
    launch_cpus_learn(&history, &facts, &plan, (struct range_times){last_time, last_time});
    return launch_cpus_decide(&history, &facts).is_one_piece;
}

static void only_a_launch_that_cannot_prove_long_is_one_piece(void **state)
{
    (void)state;
    assert_true(is_one_piece(4096 * 20, 500));
    assert_false(is_one_piece(0, 500));
    assert_false(is_one_piece(4096 * 2000, 500));
    assert_false(is_one_piece(4096 * 20, 50000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(launches_come_within_a_tenth_of_the_ideal),
        cmocka_unit_test(an_even_launch_stays_on_its_nodes_and_nobody_calls_many),
        cmocka_unit_test(thieves_go_to_the_nearest_first),
        cmocka_unit_test(trials_find_the_best_number_of_cpus_and_cost_little),
        cmocka_unit_test(light_and_heavy_launches_by_turns_do_not_mislead),
        cmocka_unit_test(only_a_launch_that_cannot_prove_long_is_one_piece),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
