#include "runtime/program/kernel_accesses.h"
#include "runtime/memory/memory.h"
#include "runtime/store/compile.h"

/* NULL if the compiler is not there to say. */
static const struct argument_uses *argument_uses(struct compiled_kernel *kernel)
{
    if (kernel->argument_uses)
        return kernel->argument_uses;
    struct blob found = {0};
    char *log = NULL;
    compile_find_uses(kernel->executable->ir, kernel->executable->identity, kernel->index, &found, &log);
    free(log);
    if (!atomic_compare_exchange_strong(&kernel->argument_uses, &(struct argument_uses *){NULL}, found.data))
        free(found.data);
    return kernel->argument_uses;
}

static uint64_t digest_values(const struct arguments *arguments)
{
    struct digest digest = {0};
    for (const struct argument_info *info = arguments->infos; info < arguments->infos + arguments->count;
         info++)
        if (info->kind == ARGUMENT_VALUE)
            digest_add(&digest, (const char *)arguments->record + info->offset, info->size);
    return digest.low;
}

/* False where that is not known, and where commands may meet there by design: in a pipe, or through the
 * atomics of shared virtual memory. */
static bool find_region(const struct arguments *arguments, uint32_t index, cl_context context,
                        struct region *region)
{
    const struct argument_info *info = &arguments->infos[index];
    if (info->kind != ARGUMENT_GLOBAL && info->kind != ARGUMENT_CONSTANT && info->kind != ARGUMENT_IMAGE)
        return false;
    cl_mem memory = (cl_mem)arguments->bindings[index].object;
    if (memory) {
        *region = memory_region(memory, box_of_bytes(memory->data, memory->size));
        return true;
    }
    const void *pointer;
    struct allocation allocation;
    memcpy((void *)&pointer, (const char *)arguments->record + info->offset, sizeof pointer);
    if (!shared_memory_find(&context->shared_memory, pointer, &allocation)) {
        /* Nothing says how far the system's memory reaches, so its first byte stands for it. */
        *region = (struct region){.box = box_of_bytes(pointer, 1), .noun = "the host's memory"};
        return pointer;
    }
    *region = allocation_region(&allocation, pointer);
    return !(allocation.kind.svm_flags & CL_MEM_SVM_ATOMICS);
}

/* A string to free, or NULL. SPIR-V may leave the names out. */
static char *route_of(const struct compiled_kernel *kernel, const struct arguments *arguments, uint32_t index)
{
    const char *name = info_at(kernel->executable->info, arguments->infos[index].name);
    char *route;
    int length = *name ? asprintf(&route, "argument '%s' of kernel '%s'", name, kernel->name)
                       : asprintf(&route, "argument %u of kernel '%s'", index, kernel->name);
    return length < 0 ? NULL : route;
}

void kernel_list_accesses(struct compiled_kernel *kernel, const struct arguments *arguments,
                          cl_context context, struct accesses *list)
{
    const struct argument_uses *uses = argument_uses(kernel);
    const struct launch *launch = arguments->record;
    if (!uses || !launch->global_size[0] || !launch->global_size[1] || !launch->global_size[2])
        return;
    struct access access = {.has_global_offset = launch->global_offset[0] || launch->global_offset[1] ||
                                                 launch->global_offset[2],
                            .values = digest_values(arguments)};
    for (uint32_t i = 0; i < arguments->count; i++) {
        access.uses = uses[i].all;
        access.optional_uses = uses[i].optional;
        if (access.uses && find_region(arguments, i, context, &access.region) &&
            (access.route = route_of(kernel, arguments, i)))
            accesses_add(list, access);
    }
}
