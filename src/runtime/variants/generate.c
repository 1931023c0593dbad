/* Makes variants, and remembers on disk which ones a kernel has had. */
#include "runtime/variants/generate.h"
#include "devices/cpu/machine.h"
#include "runtime/store/compile.h"
#include "runtime/store/disk_cache.h"
#include "runtime/watch/profile.h"
#include "runtime/watch/watch.h"
#include "util/settings.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_STORED_RECIPES = 16 };

static struct digest kernel_identity(const struct compiled_kernel *kernel)
{
    struct digest identity = kernel->executable->identity;
    struct target target = kernel->executable->target;
    const uint32_t choices[] = {kernel->index, target.lanes, target.sub_group_size, settings()->report,
                                kernel_checks()};
    digest_add(&identity, choices, sizeof choices);
    digest_add_text(&identity, target.isa->name);
    digest_add_text(&identity, settings()->skip);
    digest_add_text(&identity, settings()->tiling);
    return identity;
}

/* The code blob of compiler.h. With `only_cached`, a miss in the disk cache is BUILD_FAILED. */
static enum build_status variant_generate(const struct compiled_kernel *kernel, const struct recipe *recipe,
                                          bool only_cached, struct blob *code, char **log)
{
    size_t word_count = kernel->info->record_size / sizeof(uint32_t);
    uint32_t *record = calloc(word_count, sizeof *record + 1);
    if (!record)
        return BUILD_NO_MEMORY;
    uint8_t *known_words = (uint8_t *)(record + word_count);
    for (uint32_t i = 0; i < recipe->word_count; i++) {
        record[recipe->words[i].index] = recipe->words[i].value;
        known_words[recipe->words[i].index] = 1;
    }
    const struct generate_request request = {
        .ir = kernel->executable->ir,
        .program = kernel->executable->info,
        .kernel = kernel->index,
        .target = kernel->executable->target,
        .record = (const struct launch *)record,
        .known_words = known_words,
        .tiling = recipe->tiling,
        .checks = kernel_checks(),
        .tuned = recipe->is_tuned,
        .report = settings()->report,
        .skip = settings()->skip,
    };
    struct digest identity = kernel_identity(kernel);
    digest_add(&identity, recipe, recipe_size(recipe));
    enum build_status status = compile_generate(&request, identity, only_cached, code, log);
    free(record);
    return status;
}

enum { TITLE_SIZE = sizeof "baseline variant" + sizeof ", narrower" * TILING_OPTION_COUNT };

static void write_title(const struct recipe *recipe, char title[TITLE_SIZE])
{
    char *options = stpcpy(title, recipe->is_tuned ? "tuned variant" : "baseline variant"), *end = options;
    for (unsigned rest = tiling_options(recipe->tiling); rest; rest &= rest - 1)
        end = stpcpy(stpcpy(end, end == options ? ", " : ","), tiling_option_name(__builtin_ctz(rest)));
}

/* A profile shows only the remarks of the variants that end up running. */
static void report(const struct compiled_kernel *kernel, const struct variant *variant,
                   const struct recipe *recipe, const char *log)
{
    char title[TITLE_SIZE];
    write_title(recipe, title);
    if (IS_WATCHED(profiles))
        journal_write(&(struct journal_record){
            {.kind = RECORD_REMARKS, .numbers = {(uintptr_t)variant}}, kernel->name, {title, log}});
    else
        (void)fprintf(stderr, "weft: kernel %s, %s:\n%s", kernel->name, title, log);
}

struct variant *variant_create(const struct compiled_kernel *kernel, struct recipe *recipe, bool only_cached,
                               char **log)
{
    struct variant *variant = recipe ? calloc(1, sizeof *variant) : NULL;
    struct blob code = {0};
    enum build_status status = BUILD_NO_MEMORY;
    uint64_t start = IS_WATCHED(profiles) ? clock_now() : 0;
    if (variant)
        status = variant_generate(kernel, recipe, only_cached, &code, log);
    if (start && status == BUILD_OK)
        profile_record(recipe->is_tuned ? RECORD_TUNING : RECORD_BASELINE, kernel->name, 0, start);
    if (*log && settings()->report)
        report(kernel, variant, recipe, *log);
    if (status == BUILD_OK) {
        free(*log);
        *log = NULL;
        status = code_load(&variant->code, code, kernel->name, log) ? BUILD_OK : BUILD_FAILED;
    }
    free(code.data);
    if (status != BUILD_OK) {
        free(variant);
        free(recipe);
        return NULL;
    }
    variant->recipe = recipe;
    return variant;
}

static struct digest recipes_key(const struct compiled_kernel *kernel)
{
    struct digest key = cache_key("recipes"), identity = kernel_identity(kernel);
    digest_add(&key, &identity, sizeof identity);
    return key;
}

struct blob recipes_load(const struct compiled_kernel *kernel)
{
    struct cache_entry entry;
    if (!cache_load(recipes_key(kernel), &entry))
        return (struct blob){0};
    struct blob recipes = blob_copy(entry.container.sections[SECTION_RECIPES]);
    free(entry.bytes);
    return recipes;
}

const struct recipe *recipes_next(struct blob recipes, const struct recipe *previous)
{
    size_t offset =
        previous ? (const char *)previous - (const char *)recipes.data + recipe_size(previous) : 0;
    return offset < recipes.size ? (const struct recipe *)((const char *)recipes.data + offset) : NULL;
}

void recipes_add(const struct compiled_kernel *kernel, const struct recipe *recipe)
{
    struct blob older = recipes_load(kernel);
    char *recipes = malloc(recipe_size(recipe) + older.size);
    if (recipes) {
        char *end = mempcpy(recipes, recipe, recipe_size(recipe));
        const struct recipe *old = NULL;
        for (unsigned count = 1; count < MAX_STORED_RECIPES && (old = recipes_next(older, old)); count++)
            if (!recipe_equals(old, recipe))
                end = mempcpy(end, old, recipe_size(old));
        cache_store(recipes_key(kernel),
                    (struct container){.sections[SECTION_RECIPES] = {recipes, end - recipes}});
    }
    free(recipes);
    free(older.data);
}
