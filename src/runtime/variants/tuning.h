/* When a kernel gets a better variant, and which. */
#pragma once
#include "runtime/variants/compiled_kernel.h"

static inline bool tuning_is_running(const struct compiled_kernel *kernel)
{
    return kernel->is_tuning == process_generation;
}

/* False if it already is. */
static inline bool tuning_begin(struct compiled_kernel *kernel)
{
    return atomic_exchange(&kernel->is_tuning, process_generation) != process_generation;
}

/* Whether the cap on variants leaves room for one that knows a launch's fields. */
bool tuning_may_specialize(const struct compiled_kernel *kernel);

/* Learns from a launch. `current` is the variant that it would run, or NULL. */
void tuning_observe(struct compiled_kernel *kernel, const struct launch *launch, struct variant *current);

/* Makes the best variant for a launch on this thread. */
void tuning_run_now(struct compiled_kernel *kernel, const struct launch *launch);

/* Counts time that a variant has run on launches long enough for a trial. A hot one gets a challenger. */
void tuning_seek_challenger(struct compiled_kernel *kernel, struct variant *variant, uint64_t nanoseconds);

/* Notes how long a challenger and its incumbent took over equal ranges. A winner is selected from then on. */
void tuning_add_pair(struct compiled_kernel *kernel, struct variant *challenger, uint64_t incumbent_time,
                     uint64_t challenger_time);

/* Counts time that a variant which is not final has run, and tunes in the background once it is hot. */
void tuning_add_heat(struct compiled_kernel *kernel, struct variant *variant, const struct launch *launch,
                     uint64_t nanoseconds);

/* A launch with too few groups to share between two variants runs wholly on one. */
struct whole_turn {
    struct variant *challenger; /* NULL if it is the incumbent's turn */
    uint64_t items, incumbent_time;
};

struct whole_turn tuning_begin_turn(struct compiled_kernel *kernel, struct variant *incumbent,
                                    uint64_t items);
void tuning_end_turn(struct compiled_kernel *kernel, struct variant *incumbent, struct whole_turn turn,
                     uint64_t nanoseconds);
