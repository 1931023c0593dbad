/* Keeps a kernel's variants, and makes those that a launch has to wait for. */
#include "runtime/variants/routine.h"
#include "devices/cpu/machine.h"
#include "runtime/store/compiler_library.h"
#include "runtime/variants/executable.h"
#include "runtime/variants/routine_job.h"
#include "runtime/variants/tuning.h"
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
    pthread_mutex_init(&routine->history_lock, NULL);
}

static void free_recipes(struct blob *recipes)
{
    if (recipes)
        free(recipes->data);
    free(recipes);
}

void routine_finish(struct routine *routine)
{
    for (struct variant *variant = routine->variants, *next; variant; variant = next) {
        next = variant->next;
        variant_destroy(variant);
    }
    free_recipes(routine->stored_recipes);
    free(routine->history);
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

/* ---- Variants from the disk cache. Loading one may open a library, so no lock is held. ---- */

static struct recipe *baseline_for(const struct routine *routine, const struct launch *launch)
{
    if (specializes("off") || routine_count_variants(routine, false) >= MAX_FORMAT_BASELINES)
        return recipe_general(false, launch->narrow);
    return recipe_baseline(routine->executable->info, routine->info, launch);
}

/* Another thread may have loaded the same meanwhile. */
static void add_unless_present(struct routine *routine, struct variant *variant)
{
    variant->next = routine->variants;
    do {
        for (const struct variant *other = variant->next; other; other = other->next)
            if (!other->holder && recipe_equals(other->recipe, variant->recipe)) {
                variant_destroy(variant);
                return;
            }
    } while (!atomic_compare_exchange_weak(&routine->variants, &variant->next, variant));
}

/* Takes the recipe. Only compiles if there is a `log`. */
static bool add_variant(struct routine *routine, struct recipe *recipe, char **log)
{
    char *unwanted = NULL;
    struct variant *variant = variant_create(routine, recipe, !log, log ?: &unwanted);
    free(unwanted);
    if (!variant)
        return false;
    variant->is_final = !may_tune(routine);
    add_unless_present(routine, variant);
    return true;
}

static struct blob stored_recipes(struct routine *routine)
{
    if (!may_tune(routine) || routine->has_stale_recipes)
        return (struct blob){0};
    struct blob *loaded = routine->stored_recipes ? NULL : malloc(sizeof *loaded);
    if (loaded) {
        *loaded = recipes_load(routine);
        if (!atomic_compare_exchange_strong(&routine->stored_recipes, &(struct blob *){NULL}, loaded))
            free_recipes(loaded);
    }
    return routine->stored_recipes ? *routine->stored_recipes : (struct blob){0};
}

static void add_stored(struct routine *routine, const struct recipe *recipe)
{
    if (!add_variant(routine, recipe_copy(recipe), NULL))
        routine->has_stale_recipes = true;
}

/* Loads the best variant that an earlier process tuned for such a launch, if it beats those at hand. */
static void add_best_stored(struct routine *routine, const struct launch *launch)
{
    const struct variant *current = routine_select(routine, launch);
    const struct recipe *best = current ? current->recipe : NULL;
    const struct blob recipes = stored_recipes(routine);
    for (const struct recipe *recipe = NULL; (recipe = recipes_next(recipes, recipe));)
        if ((!best || recipe_rank(recipe) > recipe_rank(best)) && recipe_fits(recipe, launch))
            best = recipe;
    if (best && (!current || best != current->recipe) && tuning_may_specialize(routine))
        add_stored(routine, best);
}

/* Returns whether the launch now needs no compile. */
static bool add_cached(struct routine *routine, const struct launch *launch)
{
    add_best_stored(routine, launch);
    if (specializes("first") && may_tune(routine) && compiler_is_available())
        return false;
    return routine_select(routine, launch) || add_variant(routine, baseline_for(routine, launch), NULL);
}

/* ---- Getting ready for a launch ---- */

void routine_open_libraries(struct routine *routine, const struct launch *launch)
{
    if (!compiler_is_open() && !add_cached(routine, launch))
        compiler_open(NULL);
}

bool routine_prepare(struct routine *routine, const struct launch *launch, char **log)
{
    struct variant *current = routine_select(routine, launch);
    if (variant_is_final(current))
        return true;
    tuning_observe(routine, launch, current);
    if (add_cached(routine, launch))
        return true;
    if (compiler_open(log) != BUILD_OK)
        return false;
    long_lock_take(&routine->compile_lock);
    if (specializes("first") && may_tune(routine))
        tuning_run_now(routine, launch);
    bool is_ready =
        routine_select(routine, launch) || add_variant(routine, baseline_for(routine, launch), log);
    long_lock_release(&routine->compile_lock);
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
    const struct recipe *newest = recipes_next(stored_recipes(routine), NULL);
    if (newest) {
        add_stored(routine, newest);
        return;
    }
    if (has_images(routine) || add_variant(routine, recipe_general(false, true), NULL) ||
        compiler_open(NULL) != BUILD_OK || !long_lock_try(&routine->compile_lock))
        return;
    char *log = NULL;
    if (!routine->variants)
        add_variant(routine, recipe_general(false, true), &log);
    long_lock_release(&routine->compile_lock);
    free(log);
}

static void compile_ahead(const struct routine_job *job)
{
    if (!job->routine->executable->is_retired && !job->routine->variants)
        add_likely(job->routine);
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
