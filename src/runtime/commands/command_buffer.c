/* Storing and replaying recorded commands. A buffer shares its script with its replays in flight, and copies
 * it before a change; the copies share the commands. */
#include "runtime/commands/command_buffer.h"
#include "runtime/core/watched_command.h"
#include "runtime/watch/leaks.h"
#include <stdlib.h>

enum { FIRST_CAPACITY = 8 };

struct script {
    atomic_uint owners;
    atomic_bool is_prepared;
    cl_uint length;
    size_t capacity;
    struct step steps[];
};

static size_t script_size(size_t capacity)
{
    return sizeof(struct script) + capacity * sizeof(struct step);
}

static struct script *create_script(size_t capacity)
{
    struct script *script = malloc(script_size(capacity));
    if (script)
        *script = (struct script){.owners = 1, .capacity = capacity};
    return script;
}

static void drop_command(struct command *command)
{
    if (command->other_owners-- == 0)
        command_destroy(command);
}

static void drop_script(struct script *script)
{
    if (--script->owners)
        return;
    for (cl_uint i = 0; i < script->length; i++)
        drop_command(script->steps[i].command);
    free(script);
}

static void destroy(struct object *object)
{
    cl_command_buffer_khr buffer = (cl_command_buffer_khr)object;
    for (cl_mutable_command_khr handle = buffer->handles, next; handle; handle = next) {
        next = handle->next;
        object_release(&handle->object);
    }
    drop_script(buffer->script);
    for (cl_uint i = 0; i < buffer->queue_count; i++)
        object_drop(&buffer->queues[i]->object);
    free(buffer);
}

cl_command_buffer_khr command_buffer_create(cl_uint queue_count, const cl_command_queue *queues)
{
    cl_command_buffer_khr buffer = malloc(sizeof *buffer + queue_count * sizeof *queues);
    struct script *script = buffer ? create_script(FIRST_CAPACITY) : NULL;
    if (!script) {
        free(buffer);
        return NULL;
    }
    *buffer = (struct _cl_command_buffer_khr){.context = queues[0]->context,
                                              .queue_count = queue_count,
                                              .lock = {PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP},
                                              .script = script};
    object_init(&buffer->object, OBJECT_COMMAND_BUFFER, destroy);
    leaks_watch(&buffer->object, "a command-buffer");
    for (cl_uint i = 0; i < queue_count; i++) {
        buffer->queues[i] = queues[i];
        object_hold(&queues[i]->object);
    }
    return buffer;
}

cl_uint command_buffer_length(cl_command_buffer_khr buffer)
{
    return buffer->script->length;
}

struct step command_buffer_at(cl_command_buffer_khr buffer, cl_uint index)
{
    return buffer->script->steps[index];
}

static bool make_room(cl_command_buffer_khr buffer)
{
    if (buffer->script->length < buffer->script->capacity)
        return true;
    struct script *larger = realloc(buffer->script, script_size(2 * buffer->script->capacity));
    if (!larger)
        return false;
    larger->capacity *= 2;
    buffer->script = larger;
    return true;
}

static void destroy_handle(struct object *object)
{
    free(object);
}

cl_mutable_command_khr command_buffer_add_handle(cl_command_buffer_khr buffer, cl_uint index)
{
    cl_mutable_command_khr handle = malloc(sizeof *handle);
    if (!handle)
        return NULL;
    *handle = (struct _cl_mutable_command_khr){.buffer = buffer,
                                               .index = index,
                                               .queue = buffer->queues[buffer->script->steps[index].queue],
                                               .next = buffer->handles};
    object_init(&handle->object, OBJECT_MUTABLE_COMMAND, destroy_handle);
    return buffer->handles = handle;
}

bool command_buffer_append(cl_command_buffer_khr buffer, struct step step, cl_mutable_command_khr *handle)
{
    if (!make_room(buffer))
        return false;
    struct script *script = buffer->script;
    script->steps[script->length] = step;
    if (handle && !(*handle = command_buffer_add_handle(buffer, script->length)))
        return false;
    script->length++;
    return true;
}

bool command_buffer_append_shared(cl_command_buffer_khr buffer, struct step step)
{
    bool is_appended = command_buffer_append(buffer, step, NULL);
    step.command->other_owners += is_appended;
    return is_appended;
}

bool command_buffer_detach(cl_command_buffer_khr buffer)
{
    struct script *shared = buffer->script;
    if (shared->owners == 1)
        return true;
    struct script *copy = create_script(shared->length);
    if (!copy)
        return false;
    for (; copy->length < shared->length; copy->length++) {
        copy->steps[copy->length] = shared->steps[copy->length];
        copy->steps[copy->length].command->other_owners++;
    }
    buffer->script = copy;
    drop_script(shared);
    return true;
}

void command_buffer_replace(cl_command_buffer_khr buffer, cl_uint index, struct command *command)
{
    struct command *old = buffer->script->steps[index].command;
    buffer->script->steps[index].command = command;
    drop_command(old);
}

/* ---- Replay ---- */

struct replay {
    struct command command;
    cl_command_buffer_khr buffer;
    struct script *script;
};

/* Keeps the first compiles out of the profiled time. */
static cl_int prepare_replay(struct command *command)
{
    struct script *script = ((struct replay *)command)->script;
    if (script->is_prepared)
        return CL_SUCCESS;
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < script->length && status == CL_SUCCESS; i++)
        status = command_prepare(script->steps[i].command);
    script->is_prepared = status == CL_SUCCESS;
    return status;
}

static cl_int run_replay(struct command *command, struct execution *execution)
{
    const struct replay *replay = (struct replay *)command;
    const struct script *script = replay->script;
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < script->length && status == CL_SUCCESS; i++) {
        struct command *recorded = script->steps[i].command;
        if (replay->buffer->queue_count > 1)
            execution->queue = replay->buffer->queues[script->steps[i].queue];
        execution->cpus = execution->queue->device->cpus;
        execution->end_time = 0;
        if (IS_WATCHED(profiles))
            status = run_profiled(recorded, execution);
        else if ((status = command_prepare(recorded)) == CL_SUCCESS)
            status = recorded->ops->run(recorded, execution);
    }
    return status;
}

static void destroy_replay(struct command *command)
{
    struct replay *replay = (struct replay *)command;
    drop_script(replay->script);
    replay->buffer->replays--;
}

static bool replay_uses(const struct command *command, const struct box *bytes)
{
    const struct script *script = ((const struct replay *)command)->script;
    for (cl_uint i = 0; i < script->length; i++)
        if (command_uses(script->steps[i].command, bytes))
            return true;
    return false;
}

static void list_replay_accesses(const struct command *command, struct accesses *list)
{
    const struct script *script = ((const struct replay *)command)->script;
    for (cl_uint i = 0; i < script->length; i++)
        command_list_accesses(script->steps[i].command, list);
}

struct command *command_buffer_replay(cl_command_buffer_khr buffer)
{
    static const struct command_ops ops = {.prepare = prepare_replay,
                                           .run = run_replay,
                                           .destroy = destroy_replay,
                                           .uses = replay_uses,
                                           .list_accesses = list_replay_accesses,
                                           .runs_kernels = true};
    struct replay *replay = command_create(&ops, CL_COMMAND_COMMAND_BUFFER_KHR, sizeof *replay);
    if (!replay)
        return NULL;
    command_hold(&replay->command, &buffer->object);
    replay->buffer = buffer;
    replay->script = buffer->script;
    buffer->script->owners++;
    buffer->replays++;
    return &replay->command;
}
