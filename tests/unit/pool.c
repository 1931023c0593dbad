/* The pool runs each unit of a range once, in few chunks, on as many threads as the work repays. */
#include "devices/cpu/pool.h"
#include "util/clock.h"
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

enum { THREADS = 12, MAX_UNITS = 3000 };
static const struct cpu_share all = {0, THREADS};

struct tally {
    uint64_t grain;
    struct cpu_share cpus;
    bool nests;
    char visits[MAX_UNITS];
    atomic_int faults;
};

static int count_faults(struct tally *tally, uint64_t count, uint64_t cost);

static void visit(void *data, uint64_t first, uint64_t end)
{
    struct tally *tally = data;
    tally->faults += first >= end || first % tally->grain;
    for (uint64_t unit = first; unit < end; unit++)
        tally->visits[unit]++;
    if (tally->nests && first == 0)
        tally->faults += count_faults(&(struct tally){.grain = 1, .cpus = tally->cpus}, 100, 0);
}

static int count_faults(struct tally *tally, uint64_t count, uint64_t cost)
{
    struct cpu_plan plan = cpu_plan_for_cost(cost, tally->cpus.count);
    if (count % 3 == 0)
        plan.threads = 1 + count / 3 % tally->cpus.count; /* a trial, which may be called off */
    plan.is_in_order = count % 4 == 1;
    pool_run(tally->cpus, &(struct range){visit, tally, count, tally->grain}, &plan);
    for (uint64_t unit = 0; unit < MAX_UNITS; unit++)
        tally->faults += tally->visits[unit] != (unit < count);
    return tally->faults;
}

static void every_unit_runs_once(void **state)
{
    (void)state;
    unsigned seed = 1;
    for (int i = 0; i < 600; i++) {
        struct tally tally = {
            .grain = 1 + rand_r(&seed) % 9, .cpus.first = rand_r(&seed) % THREADS, .nests = i % 8 == 0};
        tally.cpus.count = 1 + rand_r(&seed) % (THREADS - tally.cpus.first);
        uint64_t cost = (UINT64_C(1) << rand_r(&seed) % 30) - 1;
        assert_int_equal(count_faults(&tally, rand_r(&seed) % (i % 2 ? 20 : MAX_UNITS), cost), 0);
    }
}

struct totals {
    _Atomic uint64_t units, chunks;
};

static void add_up(void *data, uint64_t first, uint64_t end)
{
    struct totals *totals = data;
    totals->units += end - first;
    totals->chunks++;
}

static void a_huge_range_takes_few_chunks(void **state)
{
    (void)state;
    struct totals totals = {0};
    const struct cpu_plan plan = cpu_plan_for_cost(SECOND, THREADS);
    pool_run(all, &(struct range){add_up, &totals, UINT64_MAX - 5, 7}, &plan);
    assert_true(totals.units == UINT64_MAX - 5);
    assert_in_range(totals.chunks, THREADS, 128 * THREADS);
}

struct meeting {
    atomic_int arrived, stood_up;
    int expected;
};

/* Each unit waits for the others, for half a minute at most. */
static void meet(void *data, uint64_t first, uint64_t end)
{
    struct meeting *meeting = data;
    for (; first < end; first++) {
        meeting->arrived++;
        for (int tries = 0; meeting->arrived < meeting->expected && tries < 300000; tries++)
            usleep(100);
        meeting->stood_up += meeting->arrived < meeting->expected;
    }
}

static bool all_meet(struct cpu_share cpus, int units, struct cpu_plan plan)
{
    struct meeting meeting = {.expected = units};
    pool_run(cpus, &(struct range){meet, &meeting, units, 1}, &plan);
    return meeting.arrived == units && !meeting.stood_up;
}

/* The first threads never come back to ask for help. */
static void a_range_that_is_longer_than_guessed_gets_every_cpu(void **state)
{
    (void)state;
    for (uint64_t cost = 1; cost < 30 * MICROSECOND; cost += 7 * MICROSECOND) {
        assert_true(all_meet(all, THREADS, cpu_plan_for_cost(cost, THREADS)));
        assert_true(all_meet((struct cpu_share){7, 4}, 4, cpu_plan_for_cost(cost, 4)));
    }
}

struct chain {
    _Atomic uint64_t done;
    atomic_bool is_broken;
};

/* Each unit waits for the one before, for ten seconds at most. */
static void look_back(void *data, uint64_t first, uint64_t end)
{
    struct chain *chain = data;
    for (int tries = 0; chain->done != first && !chain->is_broken; tries++) {
        if (tries == 100000)
            chain->is_broken = true;
        usleep(100);
    }
    chain->done = end;
}

static bool chain_holds(struct cpu_share cpus, struct cpu_plan plan)
{
    struct chain chain = {0};
    plan.is_in_order = true;
    pool_run(cpus, &(struct range){look_back, &chain, 100, 1}, &plan);
    return chain.done == 100 && !chain.is_broken;
}

static void units_may_wait_for_earlier_ones_when_a_trial_is_called_off(void **state)
{
    (void)state;
    for (unsigned usual = 1; usual <= THREADS; usual *= 2)
        for (unsigned tried = 1; tried <= THREADS; tried *= 3)
            assert_true(chain_holds(all, (struct cpu_plan){1, 1, tried, .usual_threads = usual}));
}

static atomic_int hoards;

/* Counts the chunks that hold more than half of the units in [slow[0], slow[1]). */
static void count_hoards(void *data, uint64_t first, uint64_t end)
{
    const uint64_t *slow = data;
    hoards += end > slow[0] && end - (first > slow[0] ? first : slow[0]) > (slow[1] - slow[0] + 1) / 2;
}

static void no_chunk_takes_most_of_the_end_of_a_light_range(void **state)
{
    (void)state;
    for (uint64_t count = 16; count <= 1024; count *= 4)
        for (uint64_t from = 0; from < count; from += count / 4)
            for (uint64_t cost = 1; cost < 10 * MICROSECOND; cost += MICROSECOND) {
                const struct cpu_plan plan = cpu_plan_for_cost(cost, THREADS);
                pool_run(all, &(struct range){count_hoards, (uint64_t[]){from, count}, count, 1}, &plan);
            }
    assert_int_equal(hoards, 0);
}

static atomic_int blocked, may_go;

static void block(void *data, uint64_t first, uint64_t end)
{
    (void)data;
    blocked += (int)(end - first);
    while (!may_go)
        usleep(100);
}

static void *occupy_all(void *unused)
{
    const struct cpu_plan plan = cpu_plan_for_cost(0, THREADS);
    pool_run(all, &(struct range){block, NULL, THREADS, 1}, &plan);
    return unused;
}

static void ranges_finish_while_every_worker_is_stuck(void **state)
{
    (void)state;
    pthread_t occupier;
    assert_int_equal(pthread_create(&occupier, NULL, occupy_all, NULL), 0);
    while (blocked < THREADS)
        usleep(100);
    for (unsigned first = 0; first < THREADS; first++) {
        struct cpu_share cpus = {first, THREADS - first};
        assert_int_equal(count_faults(&(struct tally){.grain = 1, .cpus = cpus}, 1000, SECOND), 0);
        struct cpu_plan plan = cpu_plan_for_cost(0, cpus.count);
        assert_true(chain_holds(cpus, plan));
        plan.is_side_by_side = true;
        assert_true(all_meet(cpus, (int)cpus.count, plan));
    }
    may_go = true;
    pthread_join(occupier, NULL);
}

int main(void)
{
    setenv("WEFT_THREADS", "12", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_unit_runs_once),
        cmocka_unit_test(a_huge_range_takes_few_chunks),
        cmocka_unit_test(a_range_that_is_longer_than_guessed_gets_every_cpu),
        cmocka_unit_test(units_may_wait_for_earlier_ones_when_a_trial_is_called_off),
        cmocka_unit_test(no_chunk_takes_most_of_the_end_of_a_light_range),
        cmocka_unit_test(ranges_finish_while_every_worker_is_stuck),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
