/* The pool runs each unit of a range once, in few chunks, on as many threads as the work repays. */
#include "devices/cpu/pool.h"
#include "util/clock.h"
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
    atomic_bool is_in_use[THREADS];
    atomic_int faults;
};

static int count_faults(struct tally *tally, uint64_t count, uint64_t cost);

static void visit(void *data, uint64_t first, uint64_t end, unsigned thread)
{
    struct tally *tally = data;
    tally->faults += first >= end || first % tally->grain || thread >= tally->cpus.count;
    tally->faults += atomic_exchange(&tally->is_in_use[thread], true);
    for (uint64_t unit = first; unit < end; unit++)
        tally->visits[unit]++;
    if (tally->nests && first == 0)
        tally->faults += count_faults(&(struct tally){.grain = 1, .cpus = tally->cpus}, 100, 0);
    tally->is_in_use[thread] = false;
}

static int count_faults(struct tally *tally, uint64_t count, uint64_t cost)
{
    pool_run(tally->cpus, &(struct range){visit, tally, count, tally->grain, cost, false});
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

static void add_up(void *data, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    struct totals *totals = data;
    totals->units += end - first;
    totals->chunks++;
}

static void a_huge_range_takes_few_chunks(void **state)
{
    (void)state;
    struct totals totals = {0};
    pool_run(all, &(struct range){add_up, &totals, UINT64_MAX - 5, 7, SECOND, false});
    assert_true(totals.units == UINT64_MAX - 5);
    assert_in_range(totals.chunks, THREADS, 20 * THREADS);
}

/* The first chunk is slow. Every later one waits until a second thread has come. */
static void need_company(void *data, uint64_t first, uint64_t end, unsigned thread)
{
    (void)end;
    atomic_uint *seen = data;
    if (first == 0) {
        usleep(1000);
        return;
    }
    *seen |= 1U << thread;
    for (int tries = 0; __builtin_popcount(*seen) < 2 && tries < 30000; tries++)
        usleep(1000);
}

static void a_range_that_is_larger_than_guessed_gets_help(void **state)
{
    (void)state;
    atomic_uint seen = 0;
    pool_run(all, &(struct range){need_company, &seen, 1000, 1, 1, false});
    assert_true(__builtin_popcount(seen) >= 2);
}

static void note_thread(void *data, uint64_t first, uint64_t end, unsigned thread)
{
    (void)first, (void)end;
    *(atomic_uint *)data |= 1U << thread;
    usleep(1000);
}

static void a_solo_range_gets_no_help(void **state)
{
    (void)state;
    atomic_uint seen = 0;
    pool_run(all, &(struct range){note_thread, &seen, 1000, 1, SECOND, true});
    assert_int_equal(seen, 1);
}

int main(void)
{
    setenv("WEFT_THREADS", "12", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_unit_runs_once),
        cmocka_unit_test(a_huge_range_takes_few_chunks),
        cmocka_unit_test(a_range_that_is_larger_than_guessed_gets_help),
        cmocka_unit_test(a_solo_range_gets_no_help),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
