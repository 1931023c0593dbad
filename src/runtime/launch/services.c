/* The calls that running kernels make: printf, enqueueing, and events. */
#include "runtime/launch/services.h"
#include "devices/cpu/machine.h"
#include "runtime/check/barriers.h"
#include "runtime/check/copies.h"
#include "runtime/check/pixels.h"
#include "runtime/check/pointers.h"
#include "runtime/check/races.h"
#include "runtime/check/report.h"
#include "runtime/check/unset.h"
#include "runtime/launch/device_event.h"
#include "runtime/launch/ndrange.h"
#include "runtime/variants/binding.h"
#include "runtime/variants/executable.h"
#include "util/blocks.h"
#include "util/settings.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    QUEUE_ENTRY_BYTES = 32, /* what a child takes of its queue, besides its block and its lists */
};

/* OpenCL C's CLK_* results. */
enum enqueue_status {
    ENQUEUE_SUCCESS = 0,
    ENQUEUE_OUT_OF_RESOURCES = -5,
    ENQUEUE_INVALID_ARG_SIZE = -51,
    ENQUEUE_INVALID_EVENT_WAIT_LIST = -57,
    ENQUEUE_EVENT_ALLOCATION_FAILURE = -100,
    ENQUEUE_FAILURE = -101,
    ENQUEUE_INVALID_QUEUE = -102,
    ENQUEUE_INVALID_NDRANGE = -160,
    ENQUEUE_QUEUE_FULL = -161,
};

struct block_header {
    uint32_t size, alignment;
};

static int32_t service_print(struct worker *worker, const char *format, const struct print_argument *types,
                             ...)
{
    struct worker_state *state = worker->state;
    if (!print_has_started(&state->printed)) /* whoever looks for a bug wants the last words before a crash */
        state->printed.is_urgent = settings()->check || state->grid->kernel->info->flags & KERNEL_DEBUG;
    va_list elements;
    va_start(elements, types);
    int result = print_call(&state->printed, format, types, elements);
    va_end(elements);
    return result;
}

static const struct grid *grid_of(const struct worker *worker)
{
    return ((const struct worker_state *)worker->state)->grid;
}

static struct launch_tree *tree_of(const struct worker *worker)
{
    return grid_of(worker)->pending->tree;
}

/* ---- Enqueueing ---- */

static bool has_valid_waits(const struct enqueue_request *request)
{
    if (!request->wait_count != !request->wait_list || (!request->range && !request->wait_count))
        return false;
    for (uint32_t i = 0; i < request->wait_count; i++)
        if (!device_event_is_valid(request->wait_list[i]))
            return false;
    return true;
}

static bool settle_range(struct ndrange *range, const struct kernel_info *kernel, unsigned cpu_count)
{
    if (range->work_dim < 1 || range->work_dim > 3)
        return false;
    for (unsigned i = range->work_dim; i < 3; i++) {
        range->offset[i] = 0;
        range->global_size[i] = range->local_size[i] = 1;
    }
    if (ndrange_check_global(range).code)
        return false;
    if (!range->local_size[0])
        ndrange_choose_local_size(range, kernel, cpu_count);
    return !ndrange_check_local(range, kernel).code;
}

/* Fills the child's record. Its first argument is the block, and the rest are local memory. */
static enum enqueue_status write_record(struct child *child, const struct enqueue_request *request,
                                        void *block, unsigned cpu_count)
{
    const struct compiled_kernel *kernel = child->grid.kernel;
    const struct argument_info *arguments = info_at(kernel->executable->info, kernel->info->arguments);
    struct launch *launch = memset(child->memory, 0, arguments_size(kernel->info));
    struct ndrange range = *request->range;
    if (!settle_range(&range, kernel->info, cpu_count))
        return ENQUEUE_INVALID_NDRANGE;
    if (request->local_count + 1 != kernel->info->argument_count)
        return ENQUEUE_INVALID_ARG_SIZE;
    ndrange_write(&range, launch);
    launch->program_data = kernel->executable->data.data;
    memcpy(child->memory + arguments[0].offset, (const void *)&block, sizeof block);
    uint64_t unpadded = child->grid.local_bytes = kernel->info->local_bytes;
    for (uint32_t i = 0; i < request->local_count; i++) {
        uint64_t size = min_u64(request->local_sizes[i], UINT32_MAX);
        if (!size)
            return ENQUEUE_INVALID_ARG_SIZE;
        unpadded += size;
        bindings_after(launch, kernel->info)[i + 1].size = size;
        launch_place_local(launch, &arguments[i + 1], size, &child->grid.local_bytes);
    }
    child->grid.launch = launch;
    return unpadded <= machine()->local_memory_bytes ? ENQUEUE_SUCCESS : ENQUEUE_OUT_OF_RESOURCES;
}

/* Once `created` is set it is the caller's to destroy, even after a failure. */
static enum enqueue_status create_child(const struct pending_children *pending,
                                        const struct enqueue_request *request, struct child **created)
{
    struct compiled_kernel *kernel =
        request->range ? &pending->tree->executable->kernels[request->kernel_index] : NULL;
    struct block_header block =
        kernel ? *(const struct block_header *)request->block : (struct block_header){0, 1};
    size_t block_offset = round_up(kernel ? arguments_size(kernel->info) : 0, max_u64(block.alignment, 1));
    size_t waits_offset = round_up(block_offset + block.size, sizeof(void *));
    size_t waits_size = request->wait_count * sizeof(void *);
    size_t size = sizeof(struct child) + waits_offset + waits_size;
    struct child *child = size <= DEVICE_QUEUE_MAX_SIZE ? block_allocate(size) : NULL;
    if (!child)
        return ENQUEUE_OUT_OF_RESOURCES;
    *child = (struct child){
        .grid = {.kernel = kernel, .root = pending->tree->root},
        .scope = pending->scope,
        .waits = (struct device_event **)(child->memory + waits_offset),
        .wait_count = request->wait_count,
        .queue = request->queue,
        .queue_bytes = QUEUE_ENTRY_BYTES + block.size + waits_size,
        .size = size,
    };
    *created = child;
    uint64_t used =
        atomic_fetch_add_explicit(&child->queue->used_bytes, child->queue_bytes, memory_order_relaxed);
    if (used + child->queue_bytes > child->queue->size)
        return ENQUEUE_QUEUE_FULL;
    if (!kernel)
        return ENQUEUE_SUCCESS;
    void *literal = memcpy(child->memory + block_offset, request->block, block.size);
    return write_record(child, request, literal, pending->tree->cpus.count);
}

static enum enqueue_status enqueue(struct pending_children *pending, const struct enqueue_request *request)
{
    if (!object_is(request->queue, OBJECT_QUEUE))
        return ENQUEUE_INVALID_QUEUE;
    if (!has_valid_waits(request))
        return ENQUEUE_INVALID_EVENT_WAIT_LIST;
    struct child *child = NULL;
    enum enqueue_status status = create_child(pending, request, &child);
    if (status == ENQUEUE_SUCCESS && request->event &&
        !(child->event = device_event_create(pending->tree, pending->scope, false)))
        status = ENQUEUE_EVENT_ALLOCATION_FAILURE;
    if (status != ENQUEUE_SUCCESS) {
        if (child)
            child_destroy(child);
        return status;
    }
    for (uint32_t i = 0; i < request->wait_count; i++)
        device_event_retain(child->waits[i] = request->wait_list[i]);
    if (request->event)
        *request->event = child->event;
    if (pending->scope)
        device_event_enter(pending->scope);
    pending_children_add(pending, child);
    return ENQUEUE_SUCCESS;
}

/* The specification tells the causes apart only in a program that was built with -g. */
static int32_t service_enqueue(struct worker *worker, const struct enqueue_request *request)
{
    const struct grid *grid = grid_of(worker);
    enum enqueue_status status = enqueue(grid->pending, request);
    if (status == ENQUEUE_SUCCESS)
        unset_note_service_write(worker, (void *)request->event, sizeof(void *));
    return status == ENQUEUE_SUCCESS || grid->kernel->info->flags & KERNEL_DEBUG ? status : ENQUEUE_FAILURE;
}

static void *service_default_queue(struct worker *worker)
{
    return tree_of(worker)->default_queue;
}

static uint32_t service_group_limit(struct worker *worker, uint64_t kernel_index)
{
    return ndrange_group_limit(grid_of(worker)->kernel->executable->kernels[kernel_index].info);
}

static uint32_t service_sub_group_size(struct worker *worker)
{
    return target_sub_group_size(grid_of(worker)->kernel->executable->target);
}

/* As the program's own `assert` would, this ends the process. Only the first thread to fail speaks. */
static void service_fail_assertion(struct worker *worker, const char *condition, const char *file,
                                   int32_t line, const char *function, uint64_t global_x, uint64_t global_y,
                                   uint64_t global_z, uint64_t local_x, uint64_t local_y, uint64_t local_z)
{
    (void)worker;
    flockfile(stderr);
    (void)fprintf(stderr,
                  "%s:%d: %s: global id: [%" PRIu64 ",%" PRIu64 ",%" PRIu64 "], local id: [%" PRIu64
                  ",%" PRIu64 ",%" PRIu64 "] Assertion `%s` failed.\n",
                  file, line, function ?: "", global_x, global_y, global_z, local_x, local_y, local_z,
                  condition);
    abort();
}

/* ---- Events ---- */

static struct device_event *service_create_event(struct worker *worker)
{
    struct device_event *event = device_event_create(tree_of(worker), NULL, true);
    return event ? event : NULL_DEVICE_EVENT;
}

static uint32_t service_is_valid_event(struct worker *worker, struct device_event *event)
{
    (void)worker;
    return device_event_is_valid(event);
}

static void service_retain_event(struct worker *worker, struct device_event *event)
{
    (void)worker;
    device_event_retain(event);
}

static void service_release_event(struct worker *worker, struct device_event *event)
{
    device_event_release(tree_of(worker), event);
}

static void service_set_event_status(struct worker *worker, struct device_event *event, int32_t status)
{
    device_event_set_status(grid_of(worker)->pending, event, status);
}

static void service_capture_times(struct worker *worker, struct device_event *event, void *times)
{
    unset_note_service_write(worker, times, 2 * sizeof(uint64_t));
    device_event_capture_times(tree_of(worker), event, times);
}

const struct services kernel_services = {.print = service_print,
#define X(result, name, ...) .name = service_##name,
                                         SERVICES(X)
#undef X
};
