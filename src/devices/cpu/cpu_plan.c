#include "devices/cpu/cpu_plan.h"
#include "util/clock.h"
#include "util/common.h"

enum { COST_PER_THREAD = 3 * MICROSECOND }; /* less work than this does not repay handing it over */

static unsigned threads_repaid(uint64_t cost, unsigned most)
{
    return max_u64(min_u64(cost / COST_PER_THREAD, most), 1);
}

struct cpu_plan cpu_plan_for_cost(uint64_t cost, unsigned most)
{
    unsigned threads = cost ? threads_repaid(cost, most) : most;
    return (struct cpu_plan){cost, threads > 1 ? cost / threads : cost, threads, .usual_threads = threads};
}

bool cpu_plan_is_small(const struct cpu_plan *plan)
{
    return plan->cost && threads_repaid(plan->cost, 2) == 1 && !plan->is_side_by_side;
}

uint64_t cpu_plan_deadline(const struct cpu_plan *plan)
{
    return 2 * plan->expected + COST_PER_THREAD;
}

/* Threads are at least doubled, so a range calls for more only a few times. */
unsigned cpu_plan_revise(const struct cpu_plan *plan, unsigned current, unsigned most, uint64_t elapsed,
                         uint64_t cost_left)
{
    if (elapsed <= plan->expected)
        return current;
    if (plan->threads > plan->usual_threads)
        return plan->usual_threads;
    unsigned wanted = plan->usual_threads;
    if (elapsed > cpu_plan_deadline(plan))
        wanted = max_u64(wanted, threads_repaid(cost_left, most));
    return wanted >= min_u64(2 * (uint64_t)current, most) || current < plan->usual_threads ? wanted : current;
}
