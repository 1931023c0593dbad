/* One kernel of an executable: its variants, and which of them a launch runs. */
#pragma once
#include "runtime/variants/launch_cpus.h"
#include "runtime/variants/variant.h"
#include "util/thread.h"
#include <pthread.h>

struct compiled_kernel {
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

static inline bool tuning_is_running(const struct compiled_kernel *kernel)
{
    return kernel->is_tuning == process_generation;
}

/* False if it already is. */
static inline bool tuning_begin(struct compiled_kernel *kernel)
{
    return atomic_exchange(&kernel->is_tuning, process_generation) != process_generation;
}

void compiled_kernel_init(struct compiled_kernel *kernel, struct executable *executable, uint32_t index);
void compiled_kernel_finish(struct compiled_kernel *kernel);
const char *compiled_kernel_name(const struct compiled_kernel *kernel);
void variants_add(struct compiled_kernel *kernel, struct variant *variant);

/* Challengers are not counted. */
unsigned variants_count(const struct compiled_kernel *kernel, bool is_tuned);

/* Starts to compile the baseline variant if there is a CPU to spare. */
void variants_compile_ahead(struct compiled_kernel *kernel);

/* For the thread that enqueues a launch: opens any library that preparing it will need. A worker could wait
 * for ever to do that, if this thread is in a plug-in's constructor. */
void variants_open_libraries(struct compiled_kernel *kernel, const struct launch *launch);

/* Makes sure that a variant fits this launch, and learns from it. A failure may leave a log. */
bool variants_prepare(struct compiled_kernel *kernel, const struct launch *launch, char **log);

/* The best variant that fits, or NULL. */
struct variant *variants_select(const struct compiled_kernel *kernel, const struct launch *launch);
