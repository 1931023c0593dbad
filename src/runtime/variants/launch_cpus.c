/* A launch gets the CPUs that its cost repays, and all of them the first time.
 *
 * Groups that fight over cache lines run faster on fewer. So now and then a sample of launches runs on half
 * as many, or on twice as many once there is a limit, and is compared with the sample before it. A tie sends
 * the next trial one step further, since such a kernel is often equally slow on any number but the smallest.
 */
#include "runtime/variants/launch_cpus.h"
#include "util/clock.h"
#include "util/common.h"

enum {
    SHORT_LAUNCH = 50 * MILLISECOND,
    LEAST_TRIAL_COST = 5 * MICROSECOND, /* a smaller launch runs on one CPU in any case */
    LEAST_TRIAL_GROUPS = 8,             /* for each CPU, or a trial could not be called off in time */
    SAMPLE_TIME = 200 * MICROSECOND,    /* enough for short launches to bring their data into the caches */
    SAMPLES_BETWEEN_TRIALS = 16,
    FEW_INSTRUCTIONS = 1 << 18, /* even at their slowest, they are over before help could come */
    MAX_LOSSES = 6,
    TIE_MARGIN = 8, /* as 1 / TIE_MARGIN */
};

#define MAX_COST 1e18 /* nanoseconds: sums of a few such still fit */

static const struct trial_rules rules = {.winning_score = 6, .losing_score = -1, .max_pairs = 12};

static unsigned size_of(double items)
{
    return items < 0x1p30 ? (63 - __builtin_clzll((uint32_t)items | 1)) / 2 : LAUNCH_SIZES - 1;
}

uint64_t launch_cost(const struct launch_history *history, double items)
{
    double cost =
        items * atomic_load_explicit(&history->sizes[size_of(items)].item_cost, memory_order_relaxed);
    return cost ? (int64_t)(cost < MAX_COST ? cost : MAX_COST) + 1 : 0;
}

static bool may_hold_trial(const struct launch_facts *facts, const struct cpu_plan *plan)
{
    return plan->cost >= LEAST_TRIAL_COST && facts->is_settled && !facts->is_compiling && facts->cpus > 1 &&
           !plan->is_side_by_side && facts->groups / LEAST_TRIAL_GROUPS >= plan->usual_threads;
}

struct cpu_plan launch_cpus_decide(const struct launch_history *history, const struct launch_facts *facts)
{
    const struct size_history *size = &history->sizes[size_of(facts->items)];
    uint64_t cost = launch_cost(history, facts->items);
    unsigned most = min_u64(facts->cpus, facts->groups);
    if (facts->can_wait && facts->groups <= facts->cpus)
        return (struct cpu_plan){cost, cost / most, most, most, .is_side_by_side = true};

    /* The sooner the tuned variant is there, the better, so a short launch leaves its compile a CPU. */
    if (facts->is_compiling && cost && cost < SHORT_LAUNCH && most == facts->cpus &&
        facts->groups / LEAST_TRIAL_GROUPS >= most && most > 1)
        most--;
    unsigned limit = atomic_load_explicit(&size->limit, memory_order_relaxed);
    struct cpu_plan plan = cpu_plan_for_cost(cost, limit ? min_u64(limit, most) : most);
    plan.is_in_order = facts->can_wait;
    plan.is_one_piece =
        cpu_plan_is_small(&plan) && facts->most_instructions && facts->most_instructions <= FEW_INSTRUCTIONS;
    unsigned tried = atomic_load_explicit(&size->tried, memory_order_relaxed);
    if (tried && !plan.is_one_piece && may_hold_trial(facts, &plan))
        plan.threads = min_u64(tried, most);
    return plan;
}

/* ---- Learning ---- */

/* Writes only a real change, since threads that launch the same kernel share the cache line. */
static void learn_cost(struct size_history *size, struct sample sample)
{
    float guessed = atomic_load_explicit(&size->item_cost, memory_order_relaxed);
    float measured = (float)(int64_t)(sample.times.busy + 1) / (float)sample.items;
    if (measured > guessed * 1.25F || measured < guessed * 0.8F)
        atomic_store_explicit(&size->item_cost, measured, memory_order_relaxed);
}

/* 0 if there is nothing to try. */
static unsigned choose_challenger(const struct size_history *size, unsigned usual, unsigned cpus)
{
    bool is_limited = size->limit && size->limit <= usual && usual < cpus;
    if (is_limited && (size->tries_more || usual == 1))
        return min_u64((uint64_t)usual << (size->ties + 1), cpus);
    return usual > 1 ? max_u64(usual >> (size->ties + 1), 1) : 0;
}

/* The risk is that of a sample which takes twice as long. */
static bool is_trial_due(const struct size_history *size, const struct trial_budget *budget)
{
    uint64_t elapsed = size->current.times.elapsed;
    bool is_under_way = size->trial.pairs || size->ties;
    return trial_budget_covers(budget, elapsed) && trial_toss(size->waited) &&
           (is_under_way || size->waited >= elapsed * SAMPLES_BETWEEN_TRIALS << size->losses);
}

static void end_trial_sample(struct size_history *size, struct trial_budget *budget, unsigned cpus)
{
    uint64_t time = size->current.times.elapsed;
    uint64_t usual_time =
        (uint64_t)((double)size->previous.times.elapsed * size->current.items / size->previous.items);
    if (time > usual_time)
        trial_budget_spend(budget, (int64_t)min_u64(time - usual_time, time / 2));
    enum trial_outcome outcome = trial_add_pair(&size->trial, rules, usual_time, time);
    unsigned tried = atomic_exchange(&size->tried, 0);
    if (outcome == TRIAL_OPEN)
        return;
    bool is_tie = time < usual_time + usual_time / TIE_MARGIN && tried > 1 && tried < cpus;
    size->trial = (struct trial){0};
    size->waited = 0;
    size->ties = outcome == TRIAL_LOST && is_tie ? size->ties + 1 : 0;
    if (outcome == TRIAL_WON) {
        size->limit = tried < cpus ? tried : 0;
        size->losses = 0;
        learn_cost(size, size->current);
    } else if (!is_tie) {
        size->losses = min_u64(size->losses + 1, MAX_LOSSES);
        size->tries_more = size->limit && !size->tries_more;
    }
}

void launch_cpus_learn(struct launch_history *history, const struct launch_facts *facts,
                       const struct cpu_plan *plan, struct range_times times)
{
    if (!times.elapsed)
        return;
    struct size_history *size = &history->sizes[size_of(facts->items)];
    bool was_trial = plan->threads != plan->usual_threads;
    if (!was_trial)
        learn_cost(size, (struct sample){times, facts->items});
    if (!was_trial && plan->cost >= LEAST_TRIAL_COST)
        trial_budget_earn(&history->budget, times.elapsed);
    /* A launch that meets another thread here is left out. */
    if (!may_hold_trial(facts, plan) || atomic_exchange(&size->is_locked, true))
        return;
    if (size->tried && !was_trial && min_u64(size->tried, facts->cpus) == plan->usual_threads)
        size->tried = size->ties = 0; /* the usual number has changed to the challenger's */
    if (was_trial == (size->tried != 0)) {
        size->current.times.elapsed += times.elapsed;
        size->current.times.busy += times.busy;
        size->current.items += facts->items;
    }
    if (size->current.times.elapsed >= SAMPLE_TIME) {
        size->waited += size->current.times.elapsed;
        if (size->tried)
            end_trial_sample(size, &history->budget, facts->cpus);
        else if (is_trial_due(size, &history->budget))
            size->tried = choose_challenger(size, plan->usual_threads, facts->cpus);
        size->previous = size->current;
        size->current = (struct sample){0};
    }
    size->is_locked = false;
}
