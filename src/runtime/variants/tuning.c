/* The specialization policy.
 *
 * A kernel starts on its baseline variant, which is quick to compile. Once that is hot, a tuned variant
 * is made for the fields that have never changed. If that one stays hot, fields that alternate between a
 * few values get a variant for each. The last variant that the cap allows knows no field at all.
 * A variant that knows all it can, and stays hot, then has the options of its tiling tried one by one.
 * Each challenger differs from it in one choice, so that wins add up. */
#include "runtime/variants/tuning.h"
#include "runtime/variants/generate.h"
#include "runtime/variants/kernel_job.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/settings.h"
#include <stdlib.h>

enum {
    MAX_TUNED_VARIANTS = 8,
    LAUNCHES_TO_TRUST = 3, /* fewer say little about which fields are stable */
    TRUSTED_HEAT = 2 * MILLISECOND,
    UNTRUSTED_HEAT = 16 * MILLISECOND,
    COMPILES_TO_REPAY = 3, /* a tuned variant runs this many compile times before it is refined */
};

/* The same before an option is tried: later if that tends to gain less, or to take longer to compile.
 * TILING_ESTIMATED stands for giving up an option that won in an earlier process. */
static const unsigned compiles_before_trial[TILING_OPTION_COUNT] = {
    [TILING_ESTIMATED] = 12, [TILING_SWITCHED] = 1, [TILING_ROLLED] = 1,    [TILING_DIRECT] = 1,
    [TILING_DENSER] = 3,     [TILING_WIDER] = 12,   [TILING_NARROWER] = 12, [TILING_UNROLLED] = 24,
};

static bool is_tiling_fixed(void)
{
    return tiling_parse(settings()->tiling, &(struct tiling){0});
}

bool tuning_may_specialize(const struct compiled_kernel *kernel)
{
    return variants_count(kernel, true) + 1 < MAX_TUNED_VARIANTS;
}

void tuning_observe(struct compiled_kernel *kernel, const struct launch *launch, struct variant *current)
{
    short_lock_take(&kernel->history_lock);
    if (!kernel->history)
        kernel->history = history_create(kernel->executable->info, kernel->info);
    if (kernel->history) {
        history_observe(kernel->history, launch);
        if (current && current->recipe->is_tuned && history_is_covered(kernel->history, current->recipe))
            current->is_final = true;
    }
    short_lock_release(&kernel->history_lock);
}

/* What to compile for a launch that runs on `current`. NULL if nothing better is to be had. */
static struct recipe *next_recipe(struct compiled_kernel *kernel, const struct launch *launch,
                                  const struct variant *current, enum recipe_scope scope)
{
    short_lock_take(&kernel->history_lock);
    struct recipe *recipe = tuning_may_specialize(kernel) && kernel->history
                                ? recipe_for(kernel->history, launch, scope)
                                : recipe_general(true, launch->narrow);
    short_lock_release(&kernel->history_lock);
    if (recipe && is_tiling_fixed())
        tiling_parse(settings()->tiling, &recipe->tiling);
    if (recipe && (!current || recipe_rank(recipe) > recipe_rank(current->recipe)))
        return recipe;
    free(recipe);
    return NULL;
}

/* Takes the recipe. */
static struct variant *create_tuned(struct compiled_kernel *kernel, struct recipe *recipe)
{
    char *log = NULL;
    struct variant *variant = variant_create(kernel, recipe, false, &log);
    if (!variant)
        log_line("kernel %s could not be tuned: %s", kernel->name, log ? log : "out of memory");
    free(log);
    return variant;
}

static bool add_tuned(struct compiled_kernel *kernel, struct recipe *recipe)
{
    struct variant *variant = create_tuned(kernel, recipe);
    if (variant) {
        variants_add(kernel, variant);
        recipes_add(kernel, variant->recipe);
    }
    return variant;
}

static void tune(const struct kernel_job *job)
{
    if (job->kernel->executable->is_retired)
        free(job->recipe);
    else if (!add_tuned(job->kernel, job->recipe))
        job->hot->is_final = true;
    job->hot->heat = 0;
    job->kernel->is_tuning = false;
}

/* Tuning takes about twice as long as the baseline did, and often repays that soon. Refining gains less. */
static bool is_hot(struct compiled_kernel *kernel, const struct variant *variant, uint64_t heat)
{
    uint64_t compile_time = variant->code.info.compile_time;
    if (heat < max_u64(TRUSTED_HEAT, compile_time / 2) || tuning_is_running(kernel))
        return false;
    if (variant->recipe->is_tuned)
        return heat >= COMPILES_TO_REPAY * max_u64(compile_time, UNTRUSTED_HEAT);
    short_lock_take(&kernel->history_lock);
    bool is_trusted = kernel->history && history_launches(kernel->history) >= LAUNCHES_TO_TRUST;
    short_lock_release(&kernel->history_lock);
    return is_trusted || heat >= UNTRUSTED_HEAT;
}

void tuning_add_heat(struct compiled_kernel *kernel, struct variant *variant, const struct launch *launch,
                     uint64_t nanoseconds)
{
    uint64_t heat =
        atomic_fetch_add_explicit(&variant->heat, nanoseconds, memory_order_relaxed) + nanoseconds;
    if (!is_hot(kernel, variant, heat) || !tuning_begin(kernel))
        return;
    enum recipe_scope scope = variant->recipe->is_tuned ? KNOW_ALTERNATING_FIELDS : KNOW_CONSTANT_FIELDS;
    if (variants_select(kernel, launch) == variant) {
        struct recipe *recipe = next_recipe(kernel, launch, variant, scope);
        if (recipe && kernel_job_start(BACKGROUND_NEXT, (struct kernel_job){tune, kernel, variant, recipe}))
            return;
        free(recipe);
        variant->is_final = true;
    }
    kernel->is_tuning = false;
}

void tuning_run_now(struct compiled_kernel *kernel, const struct launch *launch)
{
    struct recipe *recipe =
        next_recipe(kernel, launch, variants_select(kernel, launch), KNOW_ALTERNATING_FIELDS);
    if (recipe)
        add_tuned(kernel, recipe);
}

/* ---- Trials of other tilings ---- */

static void add_challenger(const struct kernel_job *job)
{
    struct variant *challenger = NULL;
    if (job->kernel->executable->is_retired)
        free(job->recipe);
    else
        challenger = create_tuned(job->kernel, job->recipe);
    if (challenger) {
        challenger->incumbent = job->hot;
        challenger->is_final = true;
        variants_add(job->kernel, challenger);
    }
    job->hot->challenger = challenger;
    job->kernel->is_tuning = false;
}

void tuning_seek_challenger(struct compiled_kernel *kernel, struct variant *variant, uint64_t nanoseconds)
{
    unsigned untried = variant->code.info.challengers & ~variant->tried_options;
    if (!untried || !variant_is_final(variant) || variant->challenger || is_tiling_fixed())
        return;
    enum tiling_option option = __builtin_ctz(untried);
    bool is_taken = tiling_options(variant->recipe->tiling) >> option & 1;
    uint64_t compiles = compiles_before_trial[is_taken ? TILING_ESTIMATED : option];
    if ((variant->heat += nanoseconds) <
            compiles * max_u64(variant->code.info.compile_time, UNTRUSTED_HEAT) ||
        !tuning_begin(kernel))
        return;
    variant->heat = 0;
    variant->tried_options |= 1U << option;
    struct recipe *recipe = variant->challenger ? NULL : recipe_copy(variant->recipe);
    if (recipe)
        recipe->tiling = tiling_toggle(recipe->tiling, option);
    if (recipe &&
        kernel_job_start(BACKGROUND_LATER, (struct kernel_job){add_challenger, kernel, variant, recipe}))
        return;
    free(recipe);
    kernel->is_tuning = false;
}

void tuning_add_pair(struct compiled_kernel *kernel, struct variant *challenger, uint64_t incumbent_time,
                     uint64_t challenger_time)
{
    static const struct trial_rules rules = {.winning_score = 24, .losing_score = -24, .max_pairs = 256};
    enum trial_outcome outcome = trial_add_pair(&challenger->trial, rules, incumbent_time, challenger_time);
    struct variant *on_trial = challenger;
    if (outcome == TRIAL_OPEN ||
        !atomic_compare_exchange_strong(&challenger->incumbent->challenger, &on_trial, NULL) ||
        outcome == TRIAL_LOST)
        return;
    challenger->tried_options = atomic_exchange(&challenger->incumbent->tried_options, ~0U);
    challenger->has_won = challenger->incumbent->has_lost = true;
    recipes_add(kernel, challenger->recipe);
}

/* The risk is that of a launch which takes twice as long. */
struct whole_turn tuning_begin_turn(struct compiled_kernel *kernel, struct variant *incumbent, uint64_t items)
{
    struct variant *challenger = incumbent->challenger;
    uint64_t time = challenger ? atomic_exchange(&incumbent->last_time, 0) : 0;
    bool is_due = time && incumbent->last_items == items && trial_toss(time) &&
                  trial_budget_covers(&kernel->launches.budget, time);
    return (struct whole_turn){is_due ? challenger : NULL, items, time};
}

void tuning_end_turn(struct compiled_kernel *kernel, struct variant *incumbent, struct whole_turn turn,
                     uint64_t nanoseconds)
{
    if (turn.challenger) {
        trial_budget_spend(&kernel->launches.budget, (int64_t)(nanoseconds - turn.incumbent_time));
        tuning_add_pair(kernel, turn.challenger, turn.incumbent_time, nanoseconds);
    } else if (incumbent->challenger) {
        incumbent->last_items = turn.items;
        incumbent->last_time = nanoseconds;
    }
}
