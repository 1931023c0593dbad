#include "runtime/check/objects.h"
#include "runtime/check/races.h"
#include "runtime/memory/memory.h"
#include "runtime/objects/shadow.h"
#include "runtime/objects/unset.h"
#include "runtime/variants/binding.h"
#include "runtime/variants/executable.h"
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

const struct check_object unknown_object = {.size = UNKNOWN_OBJECT_SIZE, .space = IN_UNKNOWN};
const struct check_object null_object = {.space = IN_UNKNOWN, .name = "a null pointer"};

bool attach_shadows(struct checked_launch *launch, struct check_object *object, struct home home)
{
    object->origin = object->start - home.start;
    object->shadows[SHADOW_UNSET] = unset_shadow_at(home.start, home.size);
    return races_attach(launch, object, home.owner, home.size);
}

bool find_allocation(const struct checked_launch *launch, uintptr_t address, struct home *home)
{
    struct allocation allocation;
    if (!launch->context ||
        !shared_memory_find(&launch->context->shared_memory, (const void *)address, &allocation))
        return false;
    *home = (struct home){allocation.storage.data, (uintptr_t)allocation.storage.data, allocation.size};
    return true;
}

static struct home home_of_buffer(const struct checked_launch *launch, const struct _cl_mem *buffer)
{
    buffer = memory_root(buffer);
    struct home home = {buffer, (uintptr_t)buffer->data, buffer->size};
    if (buffer->uses_svm)
        find_allocation(launch, home.start, &home);
    return home;
}

static bool describe_argument(struct checked_launch *launch, struct bound_kernel bound, uint32_t index,
                              struct check_object *object)
{
    const struct program_info *program = bound.kernel->executable->info;
    const struct argument_info *info =
        (const struct argument_info *)info_at(program, bound.kernel->info->arguments) + index;
    const struct binding *binding = &bindings_after(bound.launch, bound.kernel->info)[index];
    cl_mem buffer = (cl_mem)binding->object;
    struct home home = {0};
    const char *what = "null pointer";
    *object = null_object;
    if (info->kind == ARGUMENT_IMAGE) {
        what = "image";
    } else if (info->kind == ARGUMENT_LOCAL) {
        *object = (struct check_object){.size = binding->size, .space = IN_LOCAL};
        what = "local memory";
    } else if (info->kind == ARGUMENT_GLOBAL || info->kind == ARGUMENT_CONSTANT) {
        uintptr_t address;
        memcpy(&address, (const char *)bound.launch + info->offset, sizeof address);
        if (buffer) {
            *object = (struct check_object){buffer->size, (uintptr_t)buffer->data, .space = IN_GLOBAL};
            home = home_of_buffer(launch, buffer);
            what = buffer->parent ? "sub-buffer" : "buffer";
        } else if (find_allocation(launch, address, &home) || find_allocation(launch, address - 1, &home)) {
            *object = (struct check_object){home.size, home.start, .space = IN_GLOBAL};
            what = "shared allocation";
        } else if (address) {
            *object = unknown_object;
            what = "host memory";
        }
    }
    const char *name = info_at(program, info->name);
    if (*name)
        (void)snprintf(object->name, sizeof object->name, "%s '%.56s' (argument %u)", what, name, index);
    else
        (void)snprintf(object->name, sizeof object->name, "%s (argument %u)", what, index);
    return !home.owner || attach_shadows(launch, object, home);
}

bool objects_describe(struct checked_launch *launch, struct bound_kernel root)
{
    const struct bound_kernel own = {launch->kernel, launch->launch};
    uint32_t own_count = own.kernel->info->argument_count;
    launch->argument_count = own_count + (root.launch == own.launch ? 0 : root.kernel->info->argument_count);
    launch->arguments = calloc(launch->argument_count + 1, sizeof *launch->arguments);
    if (!launch->arguments)
        return false;
    for (uint32_t i = 0; i < launch->argument_count; i++)
        if (!describe_argument(launch, i < own_count ? own : root, i < own_count ? i : i - own_count,
                               &launch->arguments[i]))
            return false;
    const struct executable *executable = own.kernel->executable;
    struct home data = {executable, (uintptr_t)executable->data.data, executable->info->data_size};
    launch->program_data =
        (struct check_object){data.size, data.start, .space = IN_GLOBAL, .name = "the program's variables"};
    return !data.size || attach_shadows(launch, &launch->program_data, data);
}

void objects_free(struct checked_launch *launch)
{
    tdestroy(launch->allocations, free);
    free(launch->arguments);
}
