/* One kernel of an executable: its variants, and which of them a launch runs. */
#pragma once
#include "runtime/variants/launch_cpus.h"
#include "runtime/variants/variant.h"
#include "util/short_lock.h"
#include "util/thread.h"

struct compiled_kernel {
    struct executable *executable;
    const struct kernel_info *info;
    const char *name;
    uint32_t index;
    struct variant *_Atomic variants; /* only ever grows, so it is read with no lock */
    struct launch_history launches;

    struct long_lock compile_lock;       /* held while a launch's own variant is compiled */
    struct blob *_Atomic stored_recipes; /* NULL until they have been read */
    atomic_bool has_stale_recipes;       /* the code for one of them was missing */

    struct short_lock history_lock; /* guards the next */
    struct history *history;

    struct argument_uses *_Atomic argument_uses; /* for the checks of the API; NULL until they ask */

    atomic_bool is_requested; /* its baseline has been asked for ahead of need */
    atomic_uint is_tuning;    /* holds the process's generation meanwhile */
};

static inline void recipes_free(struct blob *recipes)
{
    if (recipes)
        free(recipes->data);
    free(recipes);
}

void compiled_kernel_init(struct compiled_kernel *kernel, struct executable *executable,
                          const struct program_info *program, uint32_t index);
void compiled_kernel_finish(struct compiled_kernel *kernel);
void variants_add(struct compiled_kernel *kernel, struct variant *variant);

/* Challengers are not counted. */
unsigned variants_count(const struct compiled_kernel *kernel, bool is_tuned);

/* The best variant that fits, or NULL. */
struct variant *variants_select(const struct compiled_kernel *kernel, const struct launch *launch);
