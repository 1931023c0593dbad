/* The machine code of one kernel for one recipe. */
#pragma once
#include "devices/cpu/code.h"
#include "runtime/variants/recipe.h"
#include "runtime/variants/trial.h"
#include <stdatomic.h>
#include <stdlib.h>

struct variant {
    struct variant *next;
    struct recipe *recipe;
    struct loaded_code code;
    atomic_bool is_final;  /* no variant that knows more will be made for the launches that it fits */
    _Atomic uint64_t heat; /* nanoseconds that it has run since something was last compiled to better it */

    atomic_uint tried_options; /* a bit for each tiling option tried against it, or one that it beat */
    struct variant *_Atomic challenger; /* the one that is on trial against it now */
    struct variant *incumbent;          /* if it is a challenger: the variant that it was made to challenge */
    struct trial trial;                 /* against that one */
    atomic_bool has_won, has_lost;
    /* Of its last launch, if that had too few groups to share with a challenger. The time is used once. */
    _Atomic uint64_t last_items, last_time;
};

static inline bool variant_is_final(const struct variant *variant)
{
    return variant && atomic_load_explicit(&variant->is_final, memory_order_relaxed);
}

static inline void variant_destroy(struct variant *variant)
{
    code_unload(&variant->code);
    free(variant->recipe);
    free(variant);
}
