/* Which words of the launch record a variant is compiled for, and how to choose them. */
#pragma once
#include "compiler/compiler.h"

enum { NARROW_WORD = offsetof(struct launch, narrow) / sizeof(uint32_t) };

struct known_word {
    uint32_t index, value;
};

/* One block with no pointer in it, so that it can be compared, hashed and stored as bytes. */
struct recipe {
    uint16_t is_tuned;
    struct tiling tiling;
    uint32_t word_count;
    struct known_word words[];
};

typedef uint32_t __attribute__((may_alias)) record_word;

static inline size_t recipe_size(const struct recipe *recipe)
{
    return sizeof *recipe + recipe->word_count * sizeof *recipe->words;
}

/* Of two recipes that fit a launch, that of the higher rank gives the faster code. */
static inline uint32_t recipe_rank(const struct recipe *recipe)
{
    return (uint32_t)recipe->is_tuned << 30 | recipe->word_count;
}

static inline bool recipe_fits(const struct recipe *recipe, const struct launch *launch)
{
    const record_word *words = (const record_word *)launch;
    for (uint32_t i = 0; i < recipe->word_count; i++)
        if (words[recipe->words[i].index] != recipe->words[i].value)
            return false;
    return true;
}

bool recipe_equals(const struct recipe *a, const struct recipe *b);

/* From malloc, like every recipe below. NULL if memory is short. */
struct recipe *recipe_copy(const struct recipe *recipe);

/* The values that each field of one kernel's launch records has had. Not thread-safe. */
struct history;

/* From malloc. NULL if memory is short. */
struct history *history_create(const struct program_info *program, const struct kernel_info *kernel);
void history_observe(struct history *history, const struct launch *launch);
uint64_t history_launches(const struct history *history);

/* Whether the recipe knows every field that has not kept changing. */
bool history_is_covered(const struct history *history, const struct recipe *recipe);

/* Knows only `narrow`, if that is set. */
struct recipe *recipe_general(bool is_tuned, bool narrow);

/* Also knows the launch's image formats and samplers, without which code is slow both to make and to run. */
struct recipe *recipe_baseline(const struct program_info *program, const struct kernel_info *kernel,
                               const struct launch *launch);

enum recipe_scope {
    KNOW_CONSTANT_FIELDS,    /* so that one variant serves all launches seen so far */
    KNOW_ALTERNATING_FIELDS, /* and those with a few values, each of which gets a variant */
};

struct recipe *recipe_for(const struct history *history, const struct launch *launch,
                          enum recipe_scope scope);
