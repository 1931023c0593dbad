/* The specialization policy.
 *
 * A kernel starts on its baseline variant, which is quick to compile. Once that is hot, a tuned variant
 * is made for the fields that have never changed. If that one stays hot, fields that alternate between a
 * few values get a variant for each. The last variant that the cap allows knows no field at all.
 * A variant that knows all it can, and stays hot, then has other tilings of itself tried against it one by
 * one. */
#include "runtime/variants/tuning.h"
#include "runtime/variants/executable.h"
#include "runtime/variants/routine_job.h"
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

/* The same before a tiling is tried: later if that tends to gain less, or to take longer to compile. */
static const unsigned compiles_before_trial[TILING_COUNT] = {
    [TILING_ESTIMATED] = 12, [TILING_SWITCHED] = 1, [TILING_ROLLED] = 1,    [TILING_DIRECT] = 1,
    [TILING_DENSER] = 3,     [TILING_WIDER] = 12,   [TILING_NARROWER] = 12, [TILING_UNROLLED] = 24,
};

static bool is_tiling_fixed(void)
{
    return tiling_named(settings()->tiling) < TILING_COUNT;
}

bool tuning_may_specialize(const struct routine *routine)
{
    return routine_count_variants(routine, true) + 1 < MAX_TUNED_VARIANTS;
}

void tuning_observe(struct routine *routine, const struct launch *launch, struct variant *current)
{
    pthread_mutex_lock(&routine->history_lock);
    if (!routine->history)
        routine->history = history_create(routine->executable->info, routine->info);
    if (routine->history) {
        history_observe(routine->history, launch);
        if (current && current->recipe->is_tuned && history_is_covered(routine->history, current->recipe))
            current->is_final = true;
    }
    pthread_mutex_unlock(&routine->history_lock);
}

/* What to compile for a launch that runs on `current`. NULL if nothing better is to be had. */
static struct recipe *next_recipe(struct routine *routine, const struct launch *launch,
                                  const struct variant *current, enum recipe_scope scope)
{
    pthread_mutex_lock(&routine->history_lock);
    struct recipe *recipe = tuning_may_specialize(routine) && routine->history
                                ? recipe_for(routine->history, launch, scope)
                                : recipe_general(true, launch->narrow);
    pthread_mutex_unlock(&routine->history_lock);
    if (recipe && is_tiling_fixed())
        recipe->tiling = tiling_named(settings()->tiling);
    if (recipe && (!current || recipe_rank(recipe) > recipe_rank(current->recipe)))
        return recipe;
    free(recipe);
    return NULL;
}

/* Takes the recipe. */
static struct variant *create_tuned(struct routine *routine, struct recipe *recipe)
{
    char *log = NULL;
    struct variant *variant = variant_create(routine, recipe, false, &log);
    if (!variant)
        log_line("kernel %s could not be tuned: %s", routine_name(routine), log ? log : "out of memory");
    free(log);
    return variant;
}

static bool add_tuned(struct routine *routine, struct recipe *recipe)
{
    struct variant *variant = create_tuned(routine, recipe);
    if (variant) {
        routine_add(routine, variant);
        recipes_add(routine, variant->recipe);
    }
    return variant;
}

static void tune(const struct routine_job *job)
{
    if (job->routine->executable->is_retired)
        free(job->recipe);
    else if (!add_tuned(job->routine, job->recipe))
        job->hot->is_final = true;
    job->hot->heat = 0;
    job->routine->is_tuning = false;
}

/* Tuning takes about twice as long as the baseline did, and often repays that soon. Refining gains less. */
static bool is_hot(struct routine *routine, const struct variant *variant, uint64_t heat)
{
    uint64_t compile_time = variant->code.info.compile_time;
    if (heat < max_u64(TRUSTED_HEAT, compile_time / 2) || routine_is_tuning(routine))
        return false;
    if (variant->recipe->is_tuned)
        return heat >= COMPILES_TO_REPAY * max_u64(compile_time, UNTRUSTED_HEAT);
    pthread_mutex_lock(&routine->history_lock);
    bool is_trusted = routine->history && history_launches(routine->history) >= LAUNCHES_TO_TRUST;
    pthread_mutex_unlock(&routine->history_lock);
    return is_trusted || heat >= UNTRUSTED_HEAT;
}

void tuning_add_heat(struct routine *routine, struct variant *variant, const struct launch *launch,
                     uint64_t nanoseconds)
{
    uint64_t heat =
        atomic_fetch_add_explicit(&variant->heat, nanoseconds, memory_order_relaxed) + nanoseconds;
    if (!is_hot(routine, variant, heat) || !routine_begin_tuning(routine))
        return;
    enum recipe_scope scope = variant->recipe->is_tuned ? KNOW_ALTERNATING_FIELDS : KNOW_CONSTANT_FIELDS;
    if (routine_select(routine, launch) == variant) {
        struct recipe *recipe = next_recipe(routine, launch, variant, scope);
        if (recipe &&
            routine_job_start(BACKGROUND_NEXT, (struct routine_job){tune, routine, variant, recipe}))
            return;
        free(recipe);
        variant->is_final = true;
    }
    routine->is_tuning = false;
}

void tuning_run_now(struct routine *routine, const struct launch *launch)
{
    struct recipe *recipe =
        next_recipe(routine, launch, routine_select(routine, launch), KNOW_ALTERNATING_FIELDS);
    if (recipe)
        add_tuned(routine, recipe);
}

/* ---- Trials of other tilings ---- */

static void enter_rival(const struct routine_job *job)
{
    struct variant *rival = NULL;
    if (job->routine->executable->is_retired)
        free(job->recipe);
    else
        rival = create_tuned(job->routine, job->recipe);
    if (rival) {
        rival->holder = job->hot;
        rival->is_final = true;
        routine_add(job->routine, rival);
    }
    job->hot->rival = rival;
    job->routine->is_tuning = false;
}

void tuning_seek_rival(struct routine *routine, struct variant *variant, uint64_t nanoseconds)
{
    unsigned untried = variant->untried_tilings;
    if (!untried || !variant_is_final(variant) || variant->rival || is_tiling_fixed())
        return;
    enum tiling tiling = __builtin_ctz(untried);
    uint64_t compiles = compiles_before_trial[tiling];
    if ((variant->heat += nanoseconds) <
            compiles * max_u64(variant->code.info.compile_time, UNTRUSTED_HEAT) ||
        !routine_begin_tuning(routine))
        return;
    variant->heat = 0;
    variant->untried_tilings &= ~(1U << tiling);
    struct recipe *recipe = variant->rival ? NULL : recipe_copy(variant->recipe);
    if (recipe)
        recipe->tiling = tiling;
    if (recipe &&
        routine_job_start(BACKGROUND_LATER, (struct routine_job){enter_rival, routine, variant, recipe}))
        return;
    free(recipe);
    routine->is_tuning = false;
}

void tuning_add_pair(struct routine *routine, struct variant *rival, uint64_t holder_time,
                     uint64_t rival_time)
{
    static const struct trial_rules rules = {.winning_score = 24, .losing_score = -24, .max_pairs = 256};
    enum trial_outcome outcome = trial_add_pair(&rival->trial, rules, holder_time, rival_time);
    struct variant *on_trial = rival;
    if (outcome == TRIAL_OPEN || !atomic_compare_exchange_strong(&rival->holder->rival, &on_trial, NULL) ||
        outcome == TRIAL_LOST)
        return;
    rival->untried_tilings = atomic_exchange(&rival->holder->untried_tilings, 0);
    rival->has_won = rival->holder->has_lost = true;
    recipes_add(routine, rival->recipe);
}
