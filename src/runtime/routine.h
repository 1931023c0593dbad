/* One kernel of an executable: its variants, and when to make another. */
#pragma once
#include "runtime/variant.h"
#include <pthread.h>

struct routine {
    struct executable *executable;
    const struct kernel_info *info;
    uint32_t index;
    struct variant *_Atomic variants; /* only ever grows, so it is read with no lock */
    _Atomic uint64_t item_cost;       /* picoseconds for a work-item, as last measured */

    pthread_mutex_t compile_lock; /* held while a launch's own variant is made; guards the next two */
    struct blob stored_recipes;
    bool has_read_recipes;

    pthread_mutex_t history_lock; /* guards the next */
    struct history *history;

    atomic_bool is_requested; /* its baseline has been asked for ahead of need */
    atomic_bool is_tuning;
};

void routine_init(struct routine *routine, struct executable *executable, uint32_t index);
void routine_finish(struct routine *routine);
const char *routine_name(const struct routine *routine);
void routine_add(struct routine *routine, struct variant *variant);

/* Starts to compile the baseline variant if there is a CPU to spare. */
void routine_compile_ahead(struct routine *routine);

/* Makes sure that a variant fits this launch, and learns from it. A failure may leave a log. */
bool routine_prepare(struct routine *routine, const struct launch *launch, char **log);

/* The best variant that fits, or NULL. */
struct variant *routine_select(const struct routine *routine, const struct launch *launch);

/* Counts time that a variant has run on launches long enough for a race, and makes it a rival once it is hot.
 */
void routine_seek_rival(struct routine *routine, struct variant *variant, uint64_t nanoseconds);

/* Notes how long a rival and its holder took over equal ranges. A winner is selected from then on. */
void routine_add_lap(struct routine *routine, struct variant *rival, uint64_t holder_time,
                     uint64_t rival_time);

/* Counts time that a variant which is not final has run, and tunes in the background once it is hot. */
void routine_add_heat(struct routine *routine, struct variant *variant, const struct launch *launch,
                      uint64_t nanoseconds);
