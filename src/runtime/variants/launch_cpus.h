/* The one decision about a launch's CPUs, and what it learns from. Pure policy: no clock and no thread. */
#pragma once
#include "devices/cpu/pool.h"
#include "runtime/variants/trial.h"

struct launch_facts {
    uint64_t groups;
    double items;
    double most_instructions; /* of all its work-items; 0 if there is no bound */
    unsigned cpus;            /* of its device */
    bool can_wait;            /* its groups can wait for each other */
    bool is_compiling;        /* a better variant is being made */
    bool is_settled;          /* its code is not about to change, so its times can be compared */
};

/* Launches in a row, on one number of CPUs. */
struct sample {
    struct range_times times;
    double items;
};

/* What is known of the launches of about one size. */
struct size_history {
    _Atomic float item_cost; /* nanoseconds, as last measured; 0 before that */
    atomic_ushort limit;     /* more CPUs than this have proved slower; 0 if none have */
    atomic_ushort tried;     /* the CPUs on trial in the current sample, or 0 */

    atomic_bool is_locked; /* guards the rest */
    bool tries_more;       /* the next trial is of more CPUs, if there is a limit */
    uint8_t ties;          /* each takes the next trial one step further */
    uint8_t losses;        /* each makes trials rarer */
    uint64_t waited;       /* nanoseconds since the last trial */
    struct sample current, previous;
    struct trial trial;
};

enum { LAUNCH_SIZES = 16 }; /* each has four times the work-items of the one before */

/* A kernel's. All zeros is one that has never run. */
struct launch_history {
    struct size_history sizes[LAUNCH_SIZES];
    struct trial_budget budget;
};

/* A guess at the nanoseconds that the CPUs will be busy; 0 if no launch of this size has run. */
uint64_t launch_cost(const struct launch_history *history, double items);

struct cpu_plan launch_cpus_decide(const struct launch_history *history, const struct launch_facts *facts);

void launch_cpus_learn(struct launch_history *history, const struct launch_facts *facts,
                       const struct cpu_plan *plan, struct range_times times);
