/* Keeps a kernel's variants, and makes those that a launch has to wait for. */
#include "runtime/routine.h"
#include "devices/cpu/machine.h"
#include "runtime/compiler_library.h"
#include "runtime/executable.h"
#include "runtime/routine_job.h"
#include "runtime/tuning.h"
#include "util/settings.h"
#include <stdlib.h>
#include <string.h>

enum {
    MAX_FORMAT_BASELINES = 4,
    MAX_COMPILES_AHEAD = 8, /* in the whole process, so that tuning never queues behind many */
};

static bool specializes(const char *mode)
{
    return strcmp(settings()->specialize, mode) == 0;
}

static bool may_tune(const struct routine *routine)
{
    return !specializes("off") && !(routine->info->flags & KERNEL_UNOPTIMIZED);
}

void routine_init(struct routine *routine, struct executable *executable, uint32_t index)
{
    const struct kernel_info *kernels = info_at(executable->info, executable->info->kernels);
    *routine = (struct routine){.executable = executable, .info = &kernels[index], .index = index};
    pthread_mutex_init(&routine->compile_lock, NULL);
    pthread_mutex_init(&routine->history_lock, NULL);
}

void routine_finish(struct routine *routine)
{
    for (struct variant *variant = routine->variants, *next; variant; variant = next) {
        next = variant->next;
        variant_destroy(variant);
    }
    free(routine->stored_recipes.data);
    free(routine->history);
    pthread_mutex_destroy(&routine->compile_lock);
    pthread_mutex_destroy(&routine->history_lock);
}

const char *routine_name(const struct routine *routine)
{
    return info_at(routine->executable->info, routine->info->name);
}

void routine_add(struct routine *routine, struct variant *variant)
{
    variant->next = routine->variants;
    while (!atomic_compare_exchange_weak(&routine->variants, &variant->next, variant)) {
    }
}

struct variant *routine_select(const struct routine *routine, const struct launch *launch)
{
    struct variant *best = NULL;
    for (struct variant *variant = routine->variants; variant; variant = variant->next)
        if ((!best || recipe_rank(variant->recipe) > recipe_rank(best->recipe)) &&
            (!variant->holder || variant->has_won) && recipe_fits(variant->recipe, launch))
            best = variant;
    return best;
}

unsigned routine_count_variants(const struct routine *routine, bool is_tuned)
{
    unsigned count = 0;
    for (const struct variant *variant = routine->variants; variant; variant = variant->next)
        count += variant->recipe->is_tuned == is_tuned && !variant->holder;
    return count;
}

/* ---- Variants that a launch waits for. These need the compile lock. ---- */

static struct recipe *baseline_for(const struct routine *routine, const struct launch *launch)
{
    if (specializes("off") || routine_count_variants(routine, false) >= MAX_FORMAT_BASELINES)
        return recipe_general(false, launch->narrow);
    return recipe_baseline(routine->executable->info, routine->info, launch);
}

/* Takes the recipe. */
static bool add_baseline(struct routine *routine, struct recipe *recipe, char **log)
{
    struct variant *variant = variant_create(routine, recipe, false, log);
    if (variant) {
        variant->is_final = !may_tune(routine);
        routine_add(routine, variant);
    }
    return variant;
}

static struct blob stored_recipes(struct routine *routine)
{
    if (!routine->has_read_recipes && may_tune(routine))
        routine->stored_recipes = recipes_load(routine);
    routine->has_read_recipes = true;
    return routine->stored_recipes;
}

static void add_stored(struct routine *routine, const struct recipe *recipe)
{
    char *log = NULL;
    struct variant *variant = variant_create(routine, recipe_copy(recipe), true, &log);
    free(log);
    if (variant)
        routine_add(routine, variant);
    else
        routine->stored_recipes.size = 0;
}

/* Loads the best variant that an earlier process tuned for such a launch, if it beats those at hand. */
static void add_best_stored(struct routine *routine, const struct launch *launch)
{
    const struct variant *current = routine_select(routine, launch);
    const struct recipe *best = current ? current->recipe : NULL;
    for (const struct recipe *recipe = NULL; (recipe = recipes_next(stored_recipes(routine), recipe));)
        if ((!best || recipe_rank(recipe) > recipe_rank(best)) && recipe_fits(recipe, launch))
            best = recipe;
    if (best && (!current || best != current->recipe) && tuning_may_specialize(routine))
        add_stored(routine, best);
}

/* ---- Getting ready for a launch ---- */

bool routine_prepare(struct routine *routine, const struct launch *launch, char **log)
{
    struct variant *current = routine_select(routine, launch);
    if (variant_is_final(current))
        return true;
    tuning_observe(routine, launch, current);
    compiler_hold_off_fork();
    pthread_mutex_lock(&routine->compile_lock);
    add_best_stored(routine, launch);
    if (specializes("first") && may_tune(routine))
        tuning_run_now(routine, launch);
    bool is_ready =
        routine_select(routine, launch) || add_baseline(routine, baseline_for(routine, launch), log);
    pthread_mutex_unlock(&routine->compile_lock);
    compiler_allow_fork();
    return is_ready;
}

static atomic_uint compiles_ahead;

static bool has_images(const struct routine *routine)
{
    const struct argument_info *arguments = info_at(routine->executable->info, routine->info->arguments);
    for (uint32_t i = 0; i < routine->info->argument_count; i++)
        if (arguments[i].kind == ARGUMENT_IMAGE)
            return true;
    return false;
}

/* The launch is most likely one that the kernel was last tuned for, or else narrow. Formats cannot be
 * guessed. */
static void add_likely(struct routine *routine)
{
    char *log = NULL;
    const struct recipe *newest = recipes_next(stored_recipes(routine), NULL);
    if (newest)
        add_stored(routine, newest);
    else if (!has_images(routine))
        add_baseline(routine, recipe_general(false, true), &log);
    free(log);
}

static void compile_ahead(const struct routine_job *job)
{
    struct routine *routine = job->routine;
    compiler_hold_off_fork();
    if (pthread_mutex_trylock(&routine->compile_lock) == 0) {
        if (!routine->executable->is_retired && !routine->variants)
            add_likely(routine);
        pthread_mutex_unlock(&routine->compile_lock);
    }
    compiler_allow_fork();
    compiles_ahead--;
}

void routine_compile_ahead(struct routine *routine)
{
    if (machine()->cpu_count == 1 || specializes("first") || routine->variants ||
        atomic_exchange(&routine->is_requested, true))
        return;
    if (compiles_ahead++ >= MAX_COMPILES_AHEAD ||
        !routine_job_start(BACKGROUND_LATER, (struct routine_job){.run = compile_ahead, .routine = routine}))
        compiles_ahead--;
}
