/* Where only timing can tell which way runs a kernel fastest, a trial compares a challenger with the
 * incumbent: other tiles, or another number of CPUs. Both give the same bits, so each of a pair of runs is
 * real work. */
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* All zeros is a new one. Several threads may add to it at once. */
struct trial {
    atomic_int score; /* the challenger's wins less its losses */
    atomic_uint pairs;
    _Atomic int64_t lead; /* the nanoseconds that the challenger has saved */
};

/* The scores that end a trial, and the pairs after which it ends anyway. */
struct trial_rules {
    int winning_score, losing_score;
    unsigned max_pairs;
};

enum trial_outcome { TRIAL_OPEN, TRIAL_WON, TRIAL_LOST };

/* Says how the trial stands for the challenger, after both have run equal amounts of work. */
enum trial_outcome trial_add_pair(struct trial *trial, struct trial_rules rules, uint64_t incumbent_time,
                                  uint64_t challenger_time);

/* A coin toss that depends only on `seed`, to keep trials out of step with any pattern in the work. */
bool trial_toss(uint64_t seed);

/* The nanoseconds that all the trials of one kernel may still lose. It earns a fiftieth of the kernel's time.
 */
struct trial_budget {
    _Atomic int64_t balance;
};

void trial_budget_earn(struct trial_budget *budget, uint64_t elapsed);
void trial_budget_spend(struct trial_budget *budget, int64_t lost);
bool trial_budget_covers(const struct trial_budget *budget, uint64_t risk);
