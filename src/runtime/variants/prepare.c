/* Finds or makes the variants that a launch has to wait for. */
#include "runtime/variants/prepare.h"
#include "devices/cpu/machine.h"
#include "runtime/store/compiler_library.h"
#include "runtime/variants/generate.h"
#include "runtime/variants/kernel_job.h"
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

bool variants_may_tune(const struct compiled_kernel *kernel)
{
    return !specializes("off") && !(kernel->info->flags & KERNEL_UNOPTIMIZED);
}

/* ---- Variants from the disk cache. Loading one may open a library, so no lock is held. ---- */

static struct recipe *baseline_for(const struct compiled_kernel *kernel, const struct launch *launch)
{
    if (specializes("off") || variants_count(kernel, false) >= MAX_FORMAT_BASELINES)
        return recipe_general(false, launch->narrow);
    return recipe_baseline(kernel->executable->info, kernel->info, launch);
}

/* Another thread may have loaded the same meanwhile. */
static void add_unless_present(struct compiled_kernel *kernel, struct variant *variant)
{
    variant->next = kernel->variants;
    do {
        for (const struct variant *other = variant->next; other; other = other->next)
            if (!other->incumbent && recipe_equals(other->recipe, variant->recipe)) {
                variant_destroy(variant);
                return;
            }
    } while (!atomic_compare_exchange_weak(&kernel->variants, &variant->next, variant));
}

/* Takes the recipe. Only compiles if there is a `log`. */
static bool add_variant(struct compiled_kernel *kernel, struct recipe *recipe, char **log)
{
    char *unwanted = NULL;
    struct variant *variant = variant_create(kernel, recipe, !log, log ?: &unwanted);
    free(unwanted);
    if (!variant)
        return false;
    variant->is_final = !variants_may_tune(kernel);
    add_unless_present(kernel, variant);
    return true;
}

static struct blob stored_recipes(struct compiled_kernel *kernel)
{
    if (!variants_may_tune(kernel) || kernel->has_stale_recipes)
        return (struct blob){0};
    struct blob *loaded = kernel->stored_recipes ? NULL : malloc(sizeof *loaded);
    if (loaded) {
        *loaded = recipes_load(kernel);
        if (!atomic_compare_exchange_strong(&kernel->stored_recipes, &(struct blob *){NULL}, loaded))
            recipes_free(loaded);
    }
    return kernel->stored_recipes ? *kernel->stored_recipes : (struct blob){0};
}

static void add_stored(struct compiled_kernel *kernel, const struct recipe *recipe)
{
    if (!add_variant(kernel, recipe_copy(recipe), NULL))
        kernel->has_stale_recipes = true;
}

/* Loads the best variant that an earlier process tuned for such a launch, if it beats those at hand. */
static void add_best_stored(struct compiled_kernel *kernel, const struct launch *launch)
{
    const struct variant *current = variants_select(kernel, launch);
    const struct recipe *best = current ? current->recipe : NULL;
    const struct blob recipes = stored_recipes(kernel);
    for (const struct recipe *recipe = NULL; (recipe = recipes_next(recipes, recipe));)
        if ((!best || recipe_rank(recipe) > recipe_rank(best)) && recipe_fits(recipe, launch))
            best = recipe;
    if (best && (!current || best != current->recipe) && tuning_may_specialize(kernel))
        add_stored(kernel, best);
}

/* Returns whether the launch now needs no compile. */
static bool add_cached(struct compiled_kernel *kernel, const struct launch *launch)
{
    add_best_stored(kernel, launch);
    if (specializes("first") && variants_may_tune(kernel) && compiler_is_available())
        return false;
    return variants_select(kernel, launch) || add_variant(kernel, baseline_for(kernel, launch), NULL);
}

/* ---- Getting ready for a launch ---- */

void variants_open_libraries(struct compiled_kernel *kernel, const struct launch *launch)
{
    if (!compiler_is_open() && !add_cached(kernel, launch))
        compiler_open(NULL);
}

bool variants_prepare(struct compiled_kernel *kernel, const struct launch *launch, char **log)
{
    struct variant *current = variants_select(kernel, launch);
    if (variant_is_final(current))
        return true;
    tuning_observe(kernel, launch, current);
    if (add_cached(kernel, launch))
        return true;
    if (compiler_open(log) != BUILD_OK)
        return false;
    long_lock_take(&kernel->compile_lock);
    if (specializes("first") && variants_may_tune(kernel))
        tuning_run_now(kernel, launch);
    bool is_ready = variants_select(kernel, launch) || add_variant(kernel, baseline_for(kernel, launch), log);
    long_lock_release(&kernel->compile_lock);
    return is_ready;
}

static atomic_uint compiles_ahead;

static bool has_images(const struct compiled_kernel *kernel)
{
    const struct argument_info *arguments = info_at(kernel->executable->info, kernel->info->arguments);
    for (uint32_t i = 0; i < kernel->info->argument_count; i++)
        if (arguments[i].kind == ARGUMENT_IMAGE)
            return true;
    return false;
}

/* The launch is most likely one that the kernel was last tuned for, or else narrow. Formats cannot be
 * guessed. */
static void add_likely(struct compiled_kernel *kernel)
{
    const struct recipe *newest = recipes_next(stored_recipes(kernel), NULL);
    if (newest) {
        add_stored(kernel, newest);
        return;
    }
    if (has_images(kernel) || add_variant(kernel, recipe_general(false, true), NULL) ||
        compiler_open(NULL) != BUILD_OK || !long_lock_try(&kernel->compile_lock))
        return;
    char *log = NULL;
    if (!kernel->variants)
        add_variant(kernel, recipe_general(false, true), &log);
    long_lock_release(&kernel->compile_lock);
    free(log);
}

static void compile_ahead(const struct kernel_job *job)
{
    if (!job->kernel->executable->is_retired && !job->kernel->variants)
        add_likely(job->kernel);
    compiles_ahead--;
}

void variants_compile_ahead(struct compiled_kernel *kernel)
{
    if (machine()->cpu_count == 1 || specializes("first") || kernel->variants ||
        atomic_exchange(&kernel->is_requested, true))
        return;
    if (compiles_ahead++ >= MAX_COMPILES_AHEAD ||
        !kernel_job_start(BACKGROUND_LATER, (struct kernel_job){.run = compile_ahead, .kernel = kernel}))
        compiles_ahead--;
}
