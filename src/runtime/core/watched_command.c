#include "runtime/core/watched_command.h"
#include "runtime/watch/leaks.h"
#include "runtime/watch/mapped.h"
#include "runtime/watch/profile.h"
#include <stdlib.h>

/* A longer wait before a launch is for the compiler or the disk cache. */
enum { NOTABLE_WAIT = 100 * MICROSECOND };

struct watched {
    struct command command;
    struct command_ops ops;
    struct command *inner;
    cl_event event;

    /* The rest is for the checks of the API. */
    struct operation *operation; /* until it starts */
    bool is_blocking;
    enum { NO_MAP, MAPS, UNMAPS } mapping;
    struct map *map; /* held */
    cl_uint awaited_count;
    cl_event *awaited; /* held. An id for each follows */
};

static void check_start(struct watched *self)
{
    struct operation *operation = self->operation;
    for (size_t i = 0; self->mapping == NO_MAP && i < operation->accesses.count; i++)
        if (mapped_check(&operation->site, &operation->accesses.items[i]))
            operation->accesses.items[i].uses =
                0; /* or the same fault could be reported as a lack of order */
    operation_id *ids = self->awaited ? (operation_id *)(self->awaited + self->awaited_count) : NULL;
    for (cl_uint i = 0; i < self->awaited_count; i++)
        ids[i] = self->awaited[i]->operation;
    operation->number = self->event->number;
    self->event->operation = order_start(operation, ids, self->awaited_count);
    self->operation = NULL;
    /* A function of the application's that is called knows that what comes before it has finished. */
    if (self->ops.calls_application)
        order_learn(self->event->operation);
}

static bool is_launch(const struct command *command)
{
    return command->type == CL_COMMAND_NDRANGE_KERNEL || command->type == CL_COMMAND_TASK;
}

static cl_int prepare_profiled(struct command *command)
{
    uint64_t start = clock_now();
    cl_int status = command_prepare(command);
    if (is_launch(command) && clock_now() - start > NOTABLE_WAIT)
        profile_record(RECORD_COMPILE_WAIT, command->ops->summarize(command).kernel, 0, start);
    return status;
}

static cl_int run_prepared(struct command *command, struct execution *execution)
{
    uint64_t start = clock_now();
    if (is_launch(command)) {
        const struct command_summary summary = command->ops->summarize(command);
        profile_record(RECORD_KERNEL_START, summary.kernel, summary.number, start);
    }
    cl_int status = command->ops->run(command, execution);
    if (command->ops->summarize) {
        const struct command_summary summary = command->ops->summarize(command);
        profile_record(summary.kernel ? RECORD_KERNEL : RECORD_TRANSFER,
                       summary.kernel ?: profile_transfer_name(command->type), summary.number, start);
    }
    return status;
}

cl_int run_profiled(struct command *command, struct execution *execution)
{
    cl_int status = prepare_profiled(command);
    return status == CL_SUCCESS ? run_prepared(command, execution) : status;
}

static cl_int prepare(struct command *command)
{
    struct watched *self = (struct watched *)command;
    if (self->operation)
        check_start(self);
    return watchers.profiles ? prepare_profiled(self->inner) : command_prepare(self->inner);
}

static cl_int run(struct command *command, struct execution *execution)
{
    struct watched *self = (struct watched *)command;
    if (self->mapping == MAPS) {
        mapped_begin(self->map);
        self->map = NULL;
    }
    return (watchers.profiles ? run_prepared : self->inner->ops->run)(self->inner, execution);
}

/* It uses no memory, but still orders others. */
static void skip(struct command *command, cl_event event)
{
    struct watched *self = (struct watched *)command;
    if (self->operation) {
        accesses_free(&self->operation->accesses);
        check_start(self);
    }
    if (self->inner->ops->skip)
        self->inner->ops->skip(self->inner, event);
}

/* A hold that is left is an unmap's, or that of a map that never ran. */
static void destroy(struct command *command)
{
    struct watched *self = (struct watched *)command;
    mapped_end(self->map);
    if (self->is_blocking)
        order_learn(self->event->operation);
    operation_destroy(self->operation);
    for (cl_uint i = 0; i < self->awaited_count; i++)
        object_drop(&self->awaited[i]->object);
    free((void *)self->awaited);
    command_destroy(self->inner);
}

static bool uses(const struct command *command, const struct box *bytes)
{
    return command_uses(((const struct watched *)command)->inner, bytes);
}

/* NULL if memory is short. */
static struct watched *wrap(struct command *inner)
{
    if (inner->ops->run == run)
        return (struct watched *)inner;
    struct watched *self = command_create(NULL, inner->type, sizeof *self);
    if (!self)
        return NULL;
    *self = (struct watched){.command = self->command,
                             .ops = {.prepare = prepare,
                                     .run = run,
                                     .skip = skip,
                                     .destroy = destroy,
                                     .uses = uses,
                                     .runs_kernels = inner->ops->runs_kernels,
                                     .calls_application = inner->ops->calls_application},
                             .inner = inner,
                             .operation = watchers.checks_api ? operation_create() : NULL};
    self->command.ops = &self->ops;
    if (self->operation) {
        self->operation->site = call_site_here();
        command_list_accesses(inner, &self->operation->accesses);
    }
    return self;
}

static void hold_awaited(struct watched *self, cl_uint count, const cl_event *events)
{
    self->awaited = count ? (cl_event *)calloc(count, sizeof(cl_event) + sizeof(operation_id)) : NULL;
    for (; self->awaited && self->awaited_count < count; self->awaited_count++) {
        self->awaited[self->awaited_count] = events[self->awaited_count];
        object_hold(&events[self->awaited_count]->object);
    }
}

void watch_enqueue(cl_event event, cl_uint wait_count, const cl_event *wait_list, bool is_blocking)
{
    struct watched *self = wrap(event->command);
    if (!self)
        return;
    self->event = event;
    event->command = &self->command;
    struct operation *operation = self->operation;
    if (!operation)
        return;
    operation->queue = event->schedule->queue;
    operation->follows_queue = event_follows_queue(
        event, wait_count, !(event->schedule->queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
    operation->is_barrier = event->type == CL_COMMAND_BARRIER;
    self->is_blocking = is_blocking;
    hold_awaited(self, wait_count, wait_list);
    for (size_t i = 0; i < operation->accesses.count; i++)
        access_check_flags(&operation->site, &operation->accesses.items[i]);
    if (event->has_handle)
        leaks_add_object(&event->object, "an event");
}

struct command *watch_map(struct command *command, const void *handle, struct region region,
                          cl_map_flags flags)
{
    struct watched *self = command ? wrap(command) : NULL;
    if (self && self->operation) {
        bool writes = flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION);
        const struct access access = {region, USE_NOT_ATOMIC | (writes ? USE_WRITES : USE_READS),
                                      .verb = "maps"};
        accesses_add(&self->operation->accesses, access);
        self->mapping = MAPS;
        self->map = mapped_add(handle, &self->operation->site, &access);
    }
    return self ? &self->command : command;
}

struct command *watch_unmap(struct command *command, const void *handle, const void *owner,
                            const void *pointer)
{
    struct watched *self = command ? wrap(command) : NULL;
    if (self && self->operation) {
        struct access access = {0};
        self->mapping = UNMAPS;
        self->map = mapped_pair(handle, owner, pointer, &access);
        access.verb = "unmaps";
        accesses_add(&self->operation->accesses, access);
    }
    return self ? &self->command : command;
}
