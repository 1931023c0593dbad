/* Counting wins ignores the few runs that the system interrupts. Summing times notices a few that hold most
 * of the work. A challenger must lead in both. */
#include "runtime/variants/trial.h"

enum {
    MARGIN = 16,         /* a pair is won by being faster by this fraction, as 1 / MARGIN */
    DECISIVE_POINTS = 4, /* for taking less than half as long */
    BUDGET_FRACTION = 50,
};

static int points(uint64_t incumbent_time, uint64_t challenger_time)
{
    if (2 * challenger_time < incumbent_time)
        return DECISIVE_POINTS;
    if (2 * incumbent_time < challenger_time)
        return -DECISIVE_POINTS;
    return challenger_time + challenger_time / MARGIN < incumbent_time ? 1 : -1;
}

enum trial_outcome trial_add_pair(struct trial *trial, struct trial_rules rules, uint64_t incumbent_time,
                                  uint64_t challenger_time)
{
    int score = trial->score += points(incumbent_time, challenger_time);
    int64_t lead = trial->lead += (int64_t)(incumbent_time - challenger_time);
    bool is_over = ++trial->pairs >= rules.max_pairs;
    if (lead > 0 && (score >= rules.winning_score || (is_over && score > 0)))
        return TRIAL_WON;
    return is_over || (score <= rules.losing_score && lead < 0) ? TRIAL_LOST : TRIAL_OPEN;
}

bool trial_toss(uint64_t seed)
{
    return __builtin_parityll(seed * 0x9e3779b97f4a7c15U);
}

void trial_budget_earn(struct trial_budget *budget, uint64_t elapsed)
{
    atomic_fetch_add_explicit(&budget->balance, elapsed / BUDGET_FRACTION, memory_order_relaxed);
}

void trial_budget_spend(struct trial_budget *budget, int64_t lost)
{
    atomic_fetch_sub_explicit(&budget->balance, lost, memory_order_relaxed);
}

bool trial_budget_covers(const struct trial_budget *budget, uint64_t risk)
{
    return atomic_load_explicit(&budget->balance, memory_order_relaxed) >= (int64_t)risk;
}
