/* Command records. */
#include "runtime/core/command.h"
#include "util/blocks.h"

void *command_create(const struct command_ops *ops, cl_command_type type, size_t size)
{
    struct command *command = size <= UINT32_MAX ? block_allocate(size) : NULL;
    if (command)
        *command = (struct command){.ops = ops, .type = type, .size = (uint32_t)size};
    return command;
}

static cl_int run_nothing(struct command *command, struct execution *execution)
{
    (void)command, (void)execution;
    return CL_SUCCESS;
}

struct command *command_create_empty(cl_command_type type)
{
    static const struct command_ops ops = {.run = run_nothing};
    return command_create(&ops, type, sizeof(struct command));
}

void command_hold(struct command *command, struct object *object)
{
    object_hold(object);
    command->held[command->held[0] != NULL] = object;
}

void command_destroy(struct command *command)
{
    if (command->ops->destroy)
        command->ops->destroy(command);
    for (int i = 0; i < COMMAND_MAX_HELD && command->held[i]; i++)
        object_drop(command->held[i]);
    block_free(command, command->size);
}
