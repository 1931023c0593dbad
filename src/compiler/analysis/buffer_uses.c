#include "compiler/analysis/buffer_uses.h"
#include "compiler/analysis/objects.h"

struct buffer_uses buffer_uses_find(struct unit *unit)
{
    struct buffer_uses uses = {0};
    if (unit->plan->synchronization.reaches_beyond_group)
        return uses;
    struct list instructions = ir_instructions(unit->arena, unit->kernel);
    bool is_lost[MAX_TRACKED_ARGUMENTS] = {false};
    for (unsigned i = 0; i < instructions.count; i++) {
        struct list objects = objects_reached(unit, instructions.items[i]);
        for (unsigned k = 0; k < objects.count; k++) {
            const struct object *object = objects.items[k];
            if (object->kind == OBJECT_UNKNOWN)
                return (struct buffer_uses){0};
            if (object->kind != OBJECT_BUFFER || object->id >= MAX_TRACKED_ARGUMENTS)
                continue;
            is_lost[object->id] |=
                object->may_overlap || objects.count > 1 || LLVMIsACallInst(instructions.items[i]);
            uses.accesses[object->id].arena = unit->arena;
            list_push(&uses.accesses[object->id], instructions.items[i]);
        }
    }
    for (unsigned argument = 0; argument < MAX_TRACKED_ARGUMENTS; argument++)
        if (is_lost[argument])
            uses.accesses[argument].count = 0;
    return uses;
}
