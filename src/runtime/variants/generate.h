/* Making a kernel's variants, and the disk cache's list of those that it has had. */
#pragma once
#include "runtime/variants/executable.h"

/* Generates and loads. Takes the recipe, even when it fails with NULL. `log` may be set either way. */
struct variant *variant_create(const struct compiled_kernel *kernel, struct recipe *recipe, bool only_cached,
                               char **log);

/* The recipes that earlier processes tuned the kernel for, newest first, one after another. */
struct blob recipes_load(const struct compiled_kernel *kernel);
void recipes_add(const struct compiled_kernel *kernel, const struct recipe *recipe);

/* The first of `recipes` for NULL, and NULL after the last. */
const struct recipe *recipes_next(struct blob recipes, const struct recipe *previous);
