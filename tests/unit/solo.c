/* The choice between one CPU and several, on made-up timings. */
#include "runtime/solo.h"
#include "util/clock.h"
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

enum { LAUNCHES = 20000, ITEMS = 1000 };

/* Runs launches of `work` nanoseconds on one CPU, every other one `swing` times as long, which `cpus` run
 * `speedup` times as fast. Returns the time taken, in percent of what the better way would take. */
static unsigned percent_of_best(struct solo *solo, uint64_t work, unsigned swing, unsigned cpus,
                                double speedup)
{
    unsigned seed = 1;
    double total = 0, best = 0;
    for (unsigned i = 0; i < LAUNCHES; i++) {
        bool is_on = solo_is_on(solo);
        double alone = (double)work * (i % 2 ? swing : 1) * (0.9 + 0.2 * rand_r(&seed) / RAND_MAX);
        uint64_t elapsed = (uint64_t)(is_on ? alone : alone / speedup);
        solo_add_launch(solo, is_on, (struct stint){elapsed, is_on ? elapsed : elapsed * cpus, ITEMS});
        total += (double)elapsed;
        best += speedup > 1 ? alone / speedup : alone;
    }
    return (unsigned)(100 * total / best);
}

static void a_kernel_that_scales_loses_little_to_trials(void **state)
{
    (void)state;
    for (uint64_t work = 10 * MICROSECOND; work <= SECOND; work *= 10)
        for (unsigned cpus = 2; cpus <= 128; cpus *= 4)
            assert_in_range(percent_of_best(&(struct solo){0}, work, 1, cpus, cpus), 99, 104);
}

static void a_kernel_that_fights_with_itself_runs_alone_until_it_stops(void **state)
{
    (void)state;
    for (uint64_t work = 10 * MICROSECOND; work <= SECOND; work *= 10) {
        struct solo solo = {0};
        assert_in_range(percent_of_best(&solo, work, 1, 2, 0.5), 99, 104);
        percent_of_best(&solo, work, 1, 2, 2);
        assert_in_range(percent_of_best(&solo, work, 1, 2, 2), 99, 104);
    }
}

static void light_and_heavy_launches_by_turns_do_not_mislead(void **state)
{
    (void)state;
    for (unsigned cpus = 2; cpus <= 128; cpus *= 4)
        assert_in_range(percent_of_best(&(struct solo){0}, 100 * MILLISECOND, 500, cpus, cpus), 99, 110);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_that_scales_loses_little_to_trials),
        cmocka_unit_test(a_kernel_that_fights_with_itself_runs_alone_until_it_stops),
        cmocka_unit_test(light_and_heavy_launches_by_turns_do_not_mislead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
