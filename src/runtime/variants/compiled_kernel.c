/* Keeps a kernel's variants. */
#include "runtime/variants/compiled_kernel.h"

void compiled_kernel_init(struct compiled_kernel *kernel, struct executable *executable,
                          const struct program_info *program, uint32_t index)
{
    const struct kernel_info *info = (const struct kernel_info *)info_at(program, program->kernels) + index;
    *kernel = (struct compiled_kernel){
        .executable = executable, .info = info, .name = info_at(program, info->name), .index = index};
}

void compiled_kernel_finish(struct compiled_kernel *kernel)
{
    for (struct variant *variant = kernel->variants, *next; variant; variant = next) {
        next = variant->next;
        variant_destroy(variant);
    }
    recipes_free(kernel->stored_recipes);
    free(kernel->history);
    free(kernel->argument_uses);
}

void variants_add(struct compiled_kernel *kernel, struct variant *variant)
{
    variant->next = kernel->variants;
    while (!atomic_compare_exchange_weak(&kernel->variants, &variant->next, variant)) {
    }
}

struct variant *variants_select(const struct compiled_kernel *kernel, const struct launch *launch)
{
    struct variant *best = NULL;
    for (struct variant *variant = kernel->variants; variant; variant = variant->next)
        if ((!best || recipe_rank(variant->recipe) > recipe_rank(best->recipe)) &&
            (!variant->incumbent || variant->has_won) && recipe_fits(variant->recipe, launch))
            best = variant;
    return best;
}

unsigned variants_count(const struct compiled_kernel *kernel, bool is_tuned)
{
    unsigned count = 0;
    for (const struct variant *variant = kernel->variants; variant; variant = variant->next)
        count += variant->recipe->is_tuned == is_tuned && !variant->incumbent;
    return count;
}
