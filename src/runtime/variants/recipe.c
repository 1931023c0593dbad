/* Learns which fields of a kernel's launches are stable, and makes recipes from them. */
#include "runtime/variants/recipe.h"
#include "abi/image.h"
#include <stdlib.h>
#include <string.h>

enum { MAX_ALTERNATING_VALUES = 3, CONTINUES_FIELD = 2 };

struct field {
    uint32_t first_word, word_count;
    bool shapes_code;     /* so much that each of its values is worth a variant at once */
    uint32_t value_count; /* stops at one past the maximum */
    uint64_t hashes[MAX_ALTERNATING_VALUES];
};

struct history {
    uint64_t launches;
    uint32_t word_count, field_count;
    struct field fields[];
};

bool recipe_equals(const struct recipe *a, const struct recipe *b)
{
    return a->word_count == b->word_count && memcmp(a, b, recipe_size(a)) == 0;
}

struct recipe *recipe_copy(const struct recipe *recipe)
{
    struct recipe *copy = malloc(recipe_size(recipe));
    return copy ? memcpy(copy, recipe, recipe_size(recipe)) : NULL;
}

/* Whether the word is part of a sampler or of an image's format. */
static bool is_format(const struct program_info *program, const struct kernel_info *kernel, uint32_t word)
{
    const struct argument_info *arguments = info_at(program, kernel->arguments);
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        size_t within = word * sizeof(uint32_t) - arguments[i].offset;
        if (within >= arguments[i].size)
            continue;
        if (arguments[i].kind == ARGUMENT_IMAGE)
            return within >= offsetof(struct image_descriptor, channel_order) &&
                   within < offsetof(struct image_descriptor, width);
        return arguments[i].kind == ARGUMENT_SAMPLER;
    }
    return false;
}

/* The local size and the facts after it decide how loops are laid out. */
static bool is_layout(uint32_t word)
{
    size_t offset = word * sizeof(uint32_t);
    return offset >= offsetof(struct launch, local_size) && offset < sizeof(struct launch);
}

struct history *history_create(const struct program_info *program, const struct kernel_info *kernel)
{
    const uint8_t *useful = info_at(program, kernel->useful_words);
    uint32_t word_count = kernel->record_size / sizeof(uint32_t);
    struct history *history = calloc(1, sizeof *history + word_count * sizeof *history->fields);
    for (uint32_t word = 0; history && word < word_count; word++) {
        if (!useful[word] && word != NARROW_WORD)
            continue;
        if (useful[word] != CONTINUES_FIELD || !history->field_count)
            history->fields[history->field_count++] = (struct field){
                .first_word = word, .shapes_code = is_layout(word) || is_format(program, kernel, word)};
        history->fields[history->field_count - 1].word_count++;
        history->word_count++;
    }
    return history;
}

/* A collision costs only a poor choice of recipe, since guards compare the words themselves. */
static uint64_t hash_field(const struct field *field, const struct launch *launch)
{
    const record_word *words = (const record_word *)launch + field->first_word;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < field->word_count; i++)
        hash = (hash + words[i]) * 0x9e3779b97f4a7c15;
    return hash;
}

static void observe_field(struct field *field, uint64_t hash)
{
    for (uint32_t i = 0; i < field->value_count; i++)
        if (field->hashes[i] == hash)
            return;
    if (field->value_count < MAX_ALTERNATING_VALUES)
        field->hashes[field->value_count] = hash;
    field->value_count++;
}

void history_observe(struct history *history, const struct launch *launch)
{
    history->launches++;
    for (struct field *field = history->fields; field < history->fields + history->field_count; field++)
        if (field->value_count <= MAX_ALTERNATING_VALUES)
            observe_field(field, hash_field(field, launch));
}

uint64_t history_launches(const struct history *history)
{
    return history->launches;
}

bool history_is_covered(const struct history *history, const struct recipe *recipe)
{
    const struct known_word *known = recipe->words, *end = known + recipe->word_count;
    for (const struct field *field = history->fields; field < history->fields + history->field_count;
         field++) {
        while (known < end && known->index < field->first_word)
            known++;
        if (field->value_count <= MAX_ALTERNATING_VALUES &&
            (known == end || known->index != field->first_word))
            return false;
    }
    return true;
}

static struct recipe *recipe_create(bool is_tuned, uint32_t capacity)
{
    struct recipe *recipe = calloc(1, sizeof *recipe + capacity * sizeof *recipe->words);
    if (recipe)
        recipe->is_tuned = is_tuned;
    return recipe;
}

struct recipe *recipe_general(bool is_tuned, bool narrow)
{
    struct recipe *recipe = recipe_create(is_tuned, 1);
    if (recipe && narrow)
        recipe->words[recipe->word_count++] = (struct known_word){NARROW_WORD, 1};
    return recipe;
}

struct recipe *recipe_baseline(const struct program_info *program, const struct kernel_info *kernel,
                               const struct launch *launch)
{
    const record_word *words = (const record_word *)launch;
    uint32_t word_count = kernel->record_size / sizeof *words;
    struct recipe *recipe = recipe_create(false, word_count);
    for (uint32_t word = 0; recipe && word < word_count; word++)
        if (word == NARROW_WORD ? launch->narrow : is_format(program, kernel, word))
            recipe->words[recipe->word_count++] = (struct known_word){word, words[word]};
    return recipe;
}

struct recipe *recipe_for(const struct history *history, const struct launch *launch, enum recipe_scope scope)
{
    const record_word *words = (const record_word *)launch;
    struct recipe *recipe = recipe_create(true, history->word_count);
    for (uint32_t i = 0; recipe && i < history->field_count; i++) {
        const struct field *field = &history->fields[i];
        bool may_alternate = scope == KNOW_ALTERNATING_FIELDS || field->shapes_code;
        if (field->value_count > (may_alternate ? MAX_ALTERNATING_VALUES : 1))
            continue;
        for (uint32_t word = field->first_word; word < field->first_word + field->word_count; word++)
            recipe->words[recipe->word_count++] = (struct known_word){word, words[word]};
    }
    return recipe;
}
