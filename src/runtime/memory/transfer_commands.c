/* The copy and fill commands. */
#include "runtime/memory/transfer_commands.h"
#include "runtime/objects/unset.h"
#include <string.h>

struct copy_command {
    struct command command;
    struct box target, source;
    bool holds_target;
};

struct fill_command {
    struct command command;
    struct box target;
    size_t pattern_size;
    char pattern[];
};

static cl_int prepare(struct command *command)
{
    for (int i = 0; i < COMMAND_MAX_HELD; i++)
        memory_begin_use_if_any(command->held[i]);
    return CL_SUCCESS;
}

static cl_int run_copy(struct command *command, struct execution *execution)
{
    const struct copy_command *copy = (struct copy_command *)command;
    transfer_copy(execution->cpus, &copy->target, &copy->source);
    unset_note_copy(&copy->target, &copy->source);
    return CL_SUCCESS;
}

static cl_int run_fill(struct command *command, struct execution *execution)
{
    const struct fill_command *fill = (struct fill_command *)command;
    transfer_fill(execution->cpus, &fill->target, fill->pattern, fill->pattern_size);
    unset_note_write(&fill->target);
    return CL_SUCCESS;
}

static bool copy_uses(const struct command *command, const struct box *bytes)
{
    const struct copy_command *copy = (const struct copy_command *)command;
    return boxes_overlap(&copy->target, bytes) || boxes_overlap(&copy->source, bytes);
}

static bool fill_uses(const struct command *command, const struct box *bytes)
{
    return boxes_overlap(&((const struct fill_command *)command)->target, bytes);
}

static void add_access(struct accesses *list, const struct object *held, struct box box, enum use use)
{
    accesses_add(list,
                 (struct access){.region = object_is(held, OBJECT_MEMORY) ? memory_region((cl_mem)held, box)
                                                                          : region_of_host(box),
                                 .uses = use | USE_NOT_ATOMIC});
}

static void list_copy_accesses(const struct command *command, struct accesses *list)
{
    const struct copy_command *copy = (const struct copy_command *)command;
    add_access(list, command->held[copy->holds_target], copy->source, USE_READS);
    add_access(list, copy->holds_target ? command->held[0] : NULL, copy->target, USE_WRITES);
}

static void list_fill_accesses(const struct command *command, struct accesses *list)
{
    add_access(list, command->held[0], ((const struct fill_command *)command)->target, USE_WRITES);
}

static struct command_summary summarize_copy(const struct command *command)
{
    return (struct command_summary){.number = box_volume(&((const struct copy_command *)command)->target)};
}

static struct command_summary summarize_fill(const struct command *command)
{
    return (struct command_summary){.number = box_volume(&((const struct fill_command *)command)->target)};
}

static struct box hold_place(struct command *command, const struct place *place)
{
    struct object *owner = place->memory ? &place->memory->object : place->owner;
    if (owner)
        command_hold(command, owner);
    return place->box;
}

struct command *copy_command_create(cl_command_type type, const struct place *target,
                                    const struct place *source)
{
    static const struct command_ops ops = {.prepare = prepare,
                                           .run = run_copy,
                                           .uses = copy_uses,
                                           .list_accesses = list_copy_accesses,
                                           .summarize = summarize_copy};
    struct copy_command *copy = command_create(&ops, type, sizeof *copy);
    if (!copy)
        return NULL;
    copy->target = hold_place(&copy->command, target);
    copy->holds_target = copy->command.held[0];
    copy->source = hold_place(&copy->command, source);
    return &copy->command;
}

struct command *fill_command_create(cl_command_type type, const struct place *target, const void *pattern,
                                    size_t pattern_size)
{
    static const struct command_ops ops = {.prepare = prepare,
                                           .run = run_fill,
                                           .uses = fill_uses,
                                           .list_accesses = list_fill_accesses,
                                           .summarize = summarize_fill};
    struct fill_command *fill = command_create(&ops, type, sizeof *fill + pattern_size);
    if (!fill)
        return NULL;
    fill->target = hold_place(&fill->command, target);
    fill->pattern_size = pattern_size;
    memcpy(fill->pattern, pattern, pattern_size);
    return &fill->command;
}

static cl_int run_host_write(struct command *command, struct execution *execution)
{
    (void)execution;
    unset_note_write(&((const struct fill_command *)command)->target);
    return CL_SUCCESS;
}

struct command *map_command_create(cl_command_type type, const struct box *box, bool writes)
{
    static const struct command_ops ops = {.run = run_host_write};
    if (!writes || !checks_unset_values())
        return command_create_empty(type);
    struct fill_command *map = command_create(&ops, type, sizeof *map);
    if (!map)
        return NULL;
    map->target = *box;
    return &map->command;
}
