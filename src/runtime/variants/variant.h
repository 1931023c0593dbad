/* The machine code of one kernel for one recipe. */
#pragma once
#include "devices/cpu/code.h"
#include "runtime/variants/recipe.h"
#include "runtime/variants/trial.h"
#include <stdatomic.h>

struct compiled_kernel;

struct variant {
    struct variant *next;
    struct recipe *recipe;
    struct loaded_code code;
    atomic_bool is_final;  /* no variant that knows more will be made for the launches that it fits */
    _Atomic uint64_t heat; /* nanoseconds that it has run since something was last compiled to better it */

    atomic_uint untried_tilings;        /* a bit for each that is still to be tried against it */
    struct variant *_Atomic challenger; /* the one that is on trial against it now */
    struct variant *incumbent;          /* if it is a challenger: the variant that it was made to challenge */
    struct trial trial;                 /* against that one */
    atomic_bool has_won, has_lost;
};

static inline bool variant_is_final(const struct variant *variant)
{
    return variant && atomic_load_explicit(&variant->is_final, memory_order_relaxed);
}

/* The code blob of compiler.h. With `only_cached`, a miss in the disk cache is BUILD_FAILED. */
enum build_status variant_generate(const struct compiled_kernel *kernel, const struct recipe *recipe,
                                   bool only_cached, struct blob *code, char **log);

/* Generates and loads. Takes the recipe, even when it fails with NULL. `log` may be set either way. */
struct variant *variant_create(const struct compiled_kernel *kernel, struct recipe *recipe, bool only_cached,
                               char **log);
void variant_destroy(struct variant *variant);

/* The recipes that earlier processes tuned the kernel for, newest first, one after another. */
struct blob recipes_load(const struct compiled_kernel *kernel);
void recipes_add(const struct compiled_kernel *kernel, const struct recipe *recipe);

/* The first of `recipes` for NULL, and NULL after the last. */
const struct recipe *recipes_next(struct blob recipes, const struct recipe *previous);
