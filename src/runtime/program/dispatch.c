/* Builds a kernel's launch record, with the facts that variants are specialized on, and runs it. */
#include "runtime/program/dispatch.h"
#include "devices/cpu/machine.h"
#include "runtime/launch/launch_tree.h"
#include "runtime/memory/memory.h"
#include "runtime/program/kernel_accesses.h"
#include <string.h>

enum { STREAMING_CACHE_MULTIPLE = 2, DISTINCT_BITS = 64 };
enum { MAX_BOX_ITEMS = 64, MAX_BOX_LOCAL_BYTES = 256 << 10 };

static cl_int prepare(struct command *command)
{
    struct dispatch *dispatch = (struct dispatch *)command;
    for (uint32_t i = 0; i < dispatch->arguments.count; i++)
        memory_begin_use_if_any(dispatch->arguments.bindings[i].object);
    return grid_prepare(&dispatch->grid, dispatch->kernel->program->context);
}

static cl_int run(struct command *command, struct execution *execution)
{
    const struct grid *grid = &((struct dispatch *)command)->grid;
    if (grid->kernel->info->flags & KERNEL_ENQUEUES)
        return launch_tree_run(grid, execution);
    return grid_run(grid, execution->cpus, execution->queue->context);
}

static void destroy(struct command *command)
{
    const struct arguments *arguments = &((struct dispatch *)command)->arguments;
    for (uint32_t i = 0; i < arguments->count; i++)
        if (arguments->bindings[i].object)
            object_drop(arguments->bindings[i].object);
}

static bool reaches_memory(const struct argument_info *info)
{
    return info->kind == ARGUMENT_GLOBAL || info->kind == ARGUMENT_CONSTANT || info->kind == ARGUMENT_IMAGE ||
           info->kind == ARGUMENT_PIPE;
}

static bool uses(const struct command *command, const struct box *bytes)
{
    const struct dispatch *dispatch = (const struct dispatch *)command;
    for (uint32_t i = 0; i < dispatch->arguments.count; i++) {
        const struct binding *binding = &dispatch->arguments.bindings[i];
        if (reaches_memory(&dispatch->arguments.infos[i]) && binding->size != UNKNOWN_REACH &&
            binding->start < (uintptr_t)box_end(bytes) &&
            (uintptr_t)bytes->data < binding->start + binding->size)
            return true;
    }
    return dispatch->kernel->has_indirect_access;
}

static void list_accesses(const struct command *command, struct accesses *list)
{
    const struct dispatch *dispatch = (const struct dispatch *)command;
    kernel_list_accesses(dispatch->grid.kernel, &dispatch->arguments, dispatch->kernel->program->context,
                         list);
}

static struct command_summary summarize(const struct command *command)
{
    const struct grid *grid = &((const struct dispatch *)command)->grid;
    return (struct command_summary){grid->kernel->name,
                                    (uintptr_t)variants_select(grid->kernel, grid->launch)};
}

static const struct command_ops dispatch_ops = {.prepare = prepare,
                                                .run = run,
                                                .destroy = destroy,
                                                .uses = uses,
                                                .list_accesses = list_accesses,
                                                .summarize = summarize,
                                                .runs_kernels = true};

static bool overlaps_another(const struct arguments *arguments, uint32_t index)
{
    const struct binding *own = &arguments->bindings[index];
    if (own->object && memory_is_imported((cl_mem)own->object))
        return true;
    for (uint32_t i = 0; i < arguments->count; i++) {
        const struct binding *other = &arguments->bindings[i];
        if (i != index && own->start < other->start + other->size && other->start < own->start + own->size &&
            reaches_memory(&arguments->infos[i]))
            return true;
    }
    return false;
}

static bool is_padded(const struct binding *binding)
{
    cl_mem memory = (cl_mem)binding->object;
    return memory ? !(memory->flags & CL_MEM_USE_HOST_PTR) : !binding->size;
}

static bool is_shared_with_host(const struct binding *binding)
{
    cl_mem memory = (cl_mem)binding->object;
    return memory ? memory->uses_svm : binding->size;
}

/* An argument's bits in `small_buffers`. */
static uint64_t size_class(uint32_t index, uint64_t size)
{
    for (uint64_t class = 1; index < SIZED_ARGUMENTS && class < SIZE_CLASSES; class++)
        if (size <= small_buffer_bytes(class, 0))
            return class << 2 * index;
    return 0;
}

static void describe_memory(const struct arguments *arguments)
{
    struct launch *launch = arguments->record;
    uint64_t total = 0;
    launch->distinct_arguments = UINT64_MAX;
    launch->padded = true;
    launch->unwatched_arguments = launch->small_buffers = 0;
    for (uint32_t i = 0; i < arguments->count; i++) {
        uint64_t size = arguments->bindings[i].size;
        if (!reaches_memory(&arguments->infos[i]))
            continue;
        launch->narrow &= size < NARROW_LAUNCH_LIMIT;
        launch->padded &= is_padded(&arguments->bindings[i]);
        if (i < DISTINCT_BITS && !is_shared_with_host(&arguments->bindings[i])) {
            launch->unwatched_arguments |= UINT64_C(1) << i;
            launch->small_buffers |= size_class(i, size);
        }
        total += size == UNKNOWN_REACH ? 0 : size;
        if (i < DISTINCT_BITS && (size == UNKNOWN_REACH || overlaps_another(arguments, i)))
            launch->distinct_arguments &= ~(UINT64_C(1) << i);
    }
    launch->streaming = total / STREAMING_CACHE_MULTIPLE > machine()->last_cache_bytes;
}

static void describe_boxes(const struct grid *grid, struct launch *launch)
{
    launch->box_groups = launch->box_stride = 0;
    uint32_t items = launch->local_size[0] * launch->local_size[1] * launch->local_size[2];
    if (!(grid->kernel->info->flags & KERNEL_USES_GROUPS) || items > MAX_BOX_ITEMS / 2)
        return;
    uint64_t stride = kernel_box_stride(grid->kernel->info, grid->local_bytes);
    uint64_t most = min_u64(launch->group_count[0], launch_group_count(launch) / machine()->cpu_count);
    for (uint32_t groups = 2;
         groups <= most && groups * items <= MAX_BOX_ITEMS && groups * stride <= MAX_BOX_LOCAL_BYTES;
         groups *= 2) {
        launch->box_groups = groups;
        launch->box_stride = stride;
    }
}

struct dispatch *dispatch_create(cl_kernel kernel, struct compiled_kernel *compiled,
                                 const struct arguments *arguments, const struct ndrange *range)
{
    size_t size = arguments_size(compiled->info);
    struct dispatch *dispatch =
        command_create(&dispatch_ops, CL_COMMAND_NDRANGE_KERNEL, sizeof *dispatch + size);
    if (!dispatch)
        return NULL;
    command_hold(&dispatch->command, &kernel->object);
    dispatch->kernel = kernel;
    dispatch->arguments = arguments_at(compiled, memcpy(dispatch->memory, arguments->record, size));
    dispatch->grid =
        (struct grid){compiled, dispatch->arguments.record, compiled->info->local_bytes, NULL, NULL, NULL};
    for (uint32_t i = 0; i < arguments->count; i++) {
        const struct binding *binding = &arguments->bindings[i];
        if (binding->object)
            object_hold(binding->object);
        if (arguments->infos[i].kind == ARGUMENT_LOCAL)
            launch_place_local(dispatch->arguments.record, &arguments->infos[i], binding->size,
                               &dispatch->grid.local_bytes);
    }
    ndrange_write(range, dispatch->arguments.record);
    describe_memory(&dispatch->arguments);
    describe_boxes(&dispatch->grid, dispatch->arguments.record);
    dispatch->arguments.record->program_data = compiled->executable->data.data;
    grid_open_libraries(&dispatch->grid);
    return dispatch;
}
