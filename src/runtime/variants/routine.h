/* One kernel of an executable: its variants, and which of them a launch runs. */
#pragma once
#include "runtime/variants/launch_cpus.h"
#include "runtime/variants/variant.h"
#include "util/thread.h"
#include <pthread.h>

struct routine {
    struct executable *executable;
    const struct kernel_info *info;
    uint32_t index;
    struct variant *_Atomic variants; /* only ever grows, so it is read with no lock */
    struct launch_history launches;

    struct long_lock compile_lock;       /* held while a launch's own variant is compiled */
    struct blob *_Atomic stored_recipes; /* NULL until they have been read */
    atomic_bool has_stale_recipes;       /* the code for one of them was missing */

    pthread_mutex_t history_lock; /* guards the next */
    struct history *history;

    atomic_bool is_requested; /* its baseline has been asked for ahead of need */
    atomic_uint is_tuning;    /* holds the process's generation meanwhile */
};

static inline bool routine_is_tuning(const struct routine *routine)
{
    return routine->is_tuning == process_generation;
}

/* False if it already is. */
static inline bool routine_begin_tuning(struct routine *routine)
{
    return atomic_exchange(&routine->is_tuning, process_generation) != process_generation;
}

void routine_init(struct routine *routine, struct executable *executable, uint32_t index);
void routine_finish(struct routine *routine);
const char *routine_name(const struct routine *routine);
void routine_add(struct routine *routine, struct variant *variant);

/* Rivals are not counted. */
unsigned routine_count_variants(const struct routine *routine, bool is_tuned);

/* Starts to compile the baseline variant if there is a CPU to spare. */
void routine_compile_ahead(struct routine *routine);

/* For the thread that enqueues a launch: opens any library that preparing it will need. A worker could wait
 * for ever to do that, if this thread is in a plug-in's constructor. */
void routine_open_libraries(struct routine *routine, const struct launch *launch);

/* Makes sure that a variant fits this launch, and learns from it. A failure may leave a log. */
bool routine_prepare(struct routine *routine, const struct launch *launch, char **log);

/* The best variant that fits, or NULL. */
struct variant *routine_select(const struct routine *routine, const struct launch *launch);
