/* The life of a kernel object. */
#include "runtime/program/kernel.h"
#include "runtime/watch/leaks.h"
#include <stdlib.h>
#include <string.h>

uint64_t arguments_local_bytes(const struct arguments *arguments, const struct kernel_info *kernel)
{
    uint64_t bytes = kernel->local_bytes;
    for (uint32_t i = 0; i < arguments->count; i++)
        if (arguments->infos[i].kind == ARGUMENT_LOCAL)
            bytes += min_u64(arguments->bindings[i].size, UINT64_MAX - bytes);
    return bytes;
}

static void destroy(struct object *object)
{
    cl_kernel kernel = (cl_kernel)object;
    cl_program program = kernel->program;
    short_lock_take(&program->lock);
    program->kernel_count--;
    short_lock_release(&program->lock);
    for (uint32_t i = 0; i < kernel->arguments.count; i++)
        object_drop_weakly(kernel->arguments.bindings[i].object);
    free(kernel);
    object_drop(&program->object);
}

static bool have_same_arguments(const struct compiled_kernel *a, const struct compiled_kernel *b)
{
    if (a->info->argument_count != b->info->argument_count || a->info->record_size != b->info->record_size)
        return false;
    const struct argument_info *left = info_at(a->executable->info, a->info->arguments);
    const struct argument_info *right = info_at(b->executable->info, b->info->arguments);
    for (uint32_t i = 0; i < a->info->argument_count; i++)
        if (left[i].kind != right[i].kind || left[i].offset != right[i].offset ||
            left[i].size != right[i].size || left[i].image_type != right[i].image_type ||
            left[i].access != right[i].access)
            return false;
    return true;
}

static bool find_in_other_builds(cl_kernel kernel)
{
    for (cl_uint i = 0; i < kernel->program->device_count; i++) {
        struct executable *executable = kernel->program->builds[i].executable;
        if (executable == kernel->compiled->executable)
            kernel->per_build[i] = kernel->compiled;
        else if (executable)
            kernel->per_build[i] = executable_find(executable, kernel->compiled->name);
        if (executable &&
            (!kernel->per_build[i] || !have_same_arguments(kernel->compiled, kernel->per_build[i])))
            return false;
    }
    return true;
}

cl_int kernel_create(cl_program program, struct compiled_kernel *compiled, cl_kernel *created)
{
    size_t head = sizeof(struct _cl_kernel) + program->device_count * sizeof(struct compiled_kernel *);
    cl_kernel kernel = calloc(1, head + arguments_size(compiled->info));
    if (!kernel)
        return CL_OUT_OF_HOST_MEMORY;
    kernel->program = program;
    kernel->compiled = compiled;
    kernel->arguments = arguments_at(compiled, (char *)kernel + head);
    kernel->arguments.are_of_kernel = true;
    if (!find_in_other_builds(kernel)) {
        free(kernel);
        return CL_INVALID_KERNEL_DEFINITION;
    }
    object_init(&kernel->object, OBJECT_KERNEL, destroy);
    leaks_watch(&kernel->object, "a kernel");
    object_hold(&program->object);
    program->kernel_count++;
    *created = kernel;
    return CL_SUCCESS;
}

cl_kernel kernel_clone(cl_kernel source)
{
    cl_kernel clone = NULL;
    short_lock_take(&source->program->lock);
    if (kernel_create(source->program, source->compiled, &clone) == CL_SUCCESS)
        memcpy(clone->arguments.record, source->arguments.record, arguments_size(source->compiled->info));
    short_lock_release(&source->program->lock);
    if (!clone)
        return NULL;
    clone->has_indirect_access = source->has_indirect_access;
    for (uint32_t i = 0; i < clone->arguments.count; i++)
        object_hold_weakly(clone->arguments.bindings[i].object);
    return clone;
}

struct compiled_kernel *kernel_compiled_for(cl_kernel kernel, cl_device_id device)
{
    const struct build *build = program_build_for(kernel->program, device);
    return build ? kernel->per_build[build - kernel->program->builds] : NULL;
}
