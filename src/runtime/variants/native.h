/* Machine code that weftc made ahead of time. It lies in a binary beside the IR, as a container of its own,
 * and only the release that made it reads it. */
#pragma once
#include "runtime/store/container.h"
#include "runtime/variants/recipe.h"

/* Its recipe and its code blob follow it. */
struct native_variant {
    uint64_t kernel;
    uint64_t code_size;
};

struct native_code {
    struct target target;
    struct blob description; /* a program_info */
    struct blob variants;    /* each a native_variant */
};

/* Its data is NULL if memory ran out. */
struct blob native_pack(const struct native_code *native);

/* Points `native` into `bytes`. False unless this release made them, for a target that `isa` runs. */
bool native_read(struct native_code *native, struct blob bytes, const struct isa *isa);

/* The first for NULL, and NULL after the last. */
const struct native_variant *native_next(const struct native_code *native,
                                         const struct native_variant *previous);

static inline const struct recipe *native_recipe(const struct native_variant *variant)
{
    return (const struct recipe *)(variant + 1);
}

static inline struct blob native_blob(const struct native_variant *variant)
{
    return (struct blob){(char *)native_recipe(variant) + recipe_size(native_recipe(variant)),
                         variant->code_size};
}
