/* The specialization policy.
 *
 * A kernel starts on its baseline variant, which is quick to compile. Once that is hot, a tuned variant
 * is made for the fields that have never changed. If that one stays hot, fields that alternate between a
 * few values get a variant for each. The last variant that the cap allows knows no field at all.
 * A variant that knows all it can, and stays hot, then races other tilings of itself one by one. */
#include "runtime/routine.h"
#include "devices/cpu/machine.h"
#include "runtime/compiler_library.h"
#include "runtime/executable.h"
#include "util/background.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/settings.h"
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TUNED_VARIANTS = 8,
    MAX_FORMAT_BASELINES = 4,
    MAX_COMPILES_AHEAD = 8, /* in the whole process, so that tuning never queues behind many */
    LAUNCHES_TO_TRUST = 3,  /* fewer say little about which fields are stable */
    TRUSTED_HEAT = 2 * MILLISECOND,
    UNTRUSTED_HEAT = 16 * MILLISECOND,
    COMPILES_TO_REPAY = 3,   /* a tuned variant runs this many compile times before it is refined */
    COMPILES_TO_RESIZE = 12, /* or races wider and narrower tiles, which seldom gain much */
};

static bool specializes(const char *mode)
{
    return strcmp(settings()->specialize, mode) == 0;
}

static bool is_tiling_fixed(void)
{
    return tiling_named(settings()->tiling) < TILING_COUNT;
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

static bool is_settled(const struct variant *variant)
{
    return variant && atomic_load_explicit(&variant->is_final, memory_order_relaxed);
}

static unsigned count_variants(const struct routine *routine, bool is_tuned)
{
    unsigned count = 0;
    for (const struct variant *variant = routine->variants; variant; variant = variant->next)
        count += variant->recipe->is_tuned == is_tuned && !variant->holder;
    return count;
}

static bool may_specialize_again(const struct routine *routine)
{
    return count_variants(routine, true) + 1 < MAX_TUNED_VARIANTS;
}

/* ---- Variants that a launch waits for. These need the compile lock. ---- */

static struct recipe *baseline_for(const struct routine *routine, const struct launch *launch)
{
    if (specializes("off") || count_variants(routine, false) >= MAX_FORMAT_BASELINES)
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
    if (best && (!current || best != current->recipe) && may_specialize_again(routine))
        add_stored(routine, best);
}

/* ---- Tuning ---- */

/* What to compile for a launch that runs on `current`. NULL if nothing better is to be had. */
static struct recipe *next_recipe(struct routine *routine, const struct launch *launch,
                                  const struct variant *current, enum recipe_scope scope)
{
    pthread_mutex_lock(&routine->history_lock);
    struct recipe *recipe = may_specialize_again(routine) && routine->history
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

struct job {
    struct background_task task;
    struct routine *routine;
    struct variant *hot;
    struct recipe *recipe;
};

static void job_destroy(struct job *job)
{
    object_drop(&job->routine->executable->object);
    free(job);
}

static bool job_start(enum background_priority priority, struct job description)
{
    struct job *job = malloc(sizeof *job);
    if (!job)
        return false;
    *job = description;
    object_hold(&job->routine->executable->object);
    if (background_submit(&job->task, priority))
        return true;
    job_destroy(job);
    return false;
}

static void tune(struct background_task *task)
{
    struct job *job = CONTAINER_OF(task, struct job, task);
    if (job->routine->executable->is_retired)
        free(job->recipe);
    else if (!add_tuned(job->routine, job->recipe))
        job->hot->is_final = true;
    job->hot->heat = 0;
    job->routine->is_tuning = false;
    job_destroy(job);
}

/* Tuning takes about twice as long as the baseline did, and often repays that soon. Refining gains less. */
static bool is_hot(struct routine *routine, const struct variant *variant, uint64_t heat)
{
    uint64_t compile_time = variant->code.info.compile_time;
    if (heat < max_u64(TRUSTED_HEAT, compile_time / 2) || routine->is_tuning)
        return false;
    if (variant->recipe->is_tuned)
        return heat >= COMPILES_TO_REPAY * max_u64(compile_time, UNTRUSTED_HEAT);
    pthread_mutex_lock(&routine->history_lock);
    bool is_trusted = routine->history && history_launches(routine->history) >= LAUNCHES_TO_TRUST;
    pthread_mutex_unlock(&routine->history_lock);
    return is_trusted || heat >= UNTRUSTED_HEAT;
}

void routine_add_heat(struct routine *routine, struct variant *variant, const struct launch *launch,
                      uint64_t nanoseconds)
{
    uint64_t heat =
        atomic_fetch_add_explicit(&variant->heat, nanoseconds, memory_order_relaxed) + nanoseconds;
    if (!is_hot(routine, variant, heat) || atomic_exchange(&routine->is_tuning, true))
        return;
    enum recipe_scope scope = variant->recipe->is_tuned ? KNOW_ALTERNATING_FIELDS : KNOW_CONSTANT_FIELDS;
    if (routine_select(routine, launch) == variant) {
        struct recipe *recipe = next_recipe(routine, launch, variant, scope);
        if (recipe && job_start(BACKGROUND_NEXT, (struct job){{.run = tune}, routine, variant, recipe}))
            return;
        free(recipe);
        variant->is_final = true;
    }
    routine->is_tuning = false;
}

/* ---- Racing ---- */

static void enter_rival(struct background_task *task)
{
    struct job *job = CONTAINER_OF(task, struct job, task);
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
    job_destroy(job);
}

void routine_seek_rival(struct routine *routine, struct variant *variant, uint64_t nanoseconds)
{
    unsigned untried = variant->untried_tilings;
    if (!untried || !is_settled(variant) || variant->rival || is_tiling_fixed())
        return;
    enum tiling tiling = __builtin_ctz(untried);
    uint64_t compiles = tiling == TILING_SWITCHED ? 1
                        : tiling == TILING_DENSER ? COMPILES_TO_REPAY
                                                  : COMPILES_TO_RESIZE;
    if ((variant->heat += nanoseconds) <
            compiles * max_u64(variant->code.info.compile_time, UNTRUSTED_HEAT) ||
        atomic_exchange(&routine->is_tuning, true))
        return;
    variant->heat = 0;
    variant->untried_tilings &= ~(1U << tiling);
    struct recipe *recipe = variant->rival ? NULL : recipe_copy(variant->recipe);
    if (recipe)
        recipe->tiling = tiling;
    if (recipe && job_start(BACKGROUND_LATER, (struct job){{.run = enter_rival}, routine, variant, recipe}))
        return;
    free(recipe);
    routine->is_tuning = false;
}

void routine_add_lap(struct routine *routine, struct variant *rival, uint64_t holder_time,
                     uint64_t rival_time)
{
    enum race_outcome outcome = race_add_lap(&rival->race, holder_time, rival_time);
    struct variant *racing = rival;
    if (outcome == RACE_OPEN || !atomic_compare_exchange_strong(&rival->holder->rival, &racing, NULL) ||
        outcome == RACE_LOST)
        return;
    rival->untried_tilings = atomic_exchange(&rival->holder->untried_tilings, 0);
    rival->has_won = true;
    recipes_add(routine, rival->recipe);
}

/* ---- Getting ready for a launch ---- */

static void observe(struct routine *routine, const struct launch *launch, struct variant *current)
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

static void tune_now(struct routine *routine, const struct launch *launch)
{
    struct recipe *recipe =
        next_recipe(routine, launch, routine_select(routine, launch), KNOW_ALTERNATING_FIELDS);
    if (recipe)
        add_tuned(routine, recipe);
}

bool routine_prepare(struct routine *routine, const struct launch *launch, char **log)
{
    struct variant *current = routine_select(routine, launch);
    if (is_settled(current))
        return true;
    observe(routine, launch, current);
    compiler_hold_off_fork();
    pthread_mutex_lock(&routine->compile_lock);
    add_best_stored(routine, launch);
    if (specializes("first") && may_tune(routine))
        tune_now(routine, launch);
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

static void compile_ahead(struct background_task *task)
{
    struct job *job = CONTAINER_OF(task, struct job, task);
    struct routine *routine = job->routine;
    compiler_hold_off_fork();
    if (pthread_mutex_trylock(&routine->compile_lock) == 0) {
        if (!routine->executable->is_retired && !routine->variants)
            add_likely(routine);
        pthread_mutex_unlock(&routine->compile_lock);
    }
    compiler_allow_fork();
    compiles_ahead--;
    job_destroy(job);
}

void routine_compile_ahead(struct routine *routine)
{
    if (machine()->cpu_count == 1 || specializes("first") || routine->variants ||
        atomic_exchange(&routine->is_requested, true))
        return;
    if (compiles_ahead++ >= MAX_COMPILES_AHEAD ||
        !job_start(BACKGROUND_LATER, (struct job){{.run = compile_ahead}, .routine = routine}))
        compiles_ahead--;
}
