/* Programs for GPUs count on a sub-group's work-items being in step, and share local memory among them with
 * no barrier. Where the user has set the size of sub-groups, each write to local memory is put between two:
 *
 *     store x, p     becomes     sub_group_barrier; store x, p; sub_group_barrier
 *
 * Unlike the program's own, these wait only so long for work-items that spin: see sweeps.c.
 *
 * Needs: the plan, and synchronization not yet classified. A kernel that is built for gdb stays scalar. */
#include "compiler/groups/lockstep.h"
#include "compiler/analysis/flow.h"
#include "compiler/analysis/objects.h"
#include "compiler/analysis/synchronization.h"
#include "compiler/analysis/waits.h"
#include "compiler/bridge/analysis.h"
#include "compiler/groups/passes.h"
#include "compiler/groups/turns.h"

static bool writes_local_memory(const struct unit *unit, LLVMValueRef instruction)
{
    if (LLVMIsAStoreInst(instruction) && ir_pointer_space(ir_access_pointer(instruction)) == SPACE_LOCAL)
        return object_of(unit, ir_access_pointer(instruction)).kind != OBJECT_SCRATCH;
    if (!LLVMIsAStoreInst(instruction) &&
        !(LLVMIsACallInst(instruction) && bridge_has_side_effects(instruction)))
        return false;
    struct list objects = objects_reached(unit, instruction);
    for (const struct object *object; (object = list_pop(&objects));)
        if (object->kind == OBJECT_LOCAL)
            return true;
    return false;
}

bool keep_sub_groups_in_step(struct unit *unit)
{
    const unsigned for_gdb = KERNEL_DEBUG | KERNEL_UNOPTIMIZED;
    struct target target = unit->request->target;
    if (!target.sub_group_size || kernel_sub_group_size(unit->info, target) == 1 ||
        (unit->info->flags & for_gdb) == for_gdb)
        return true;
    struct list instructions = ir_instructions(unit->arena, unit->kernel);
    for (LLVMValueRef write; (write = list_pop(&instructions));)
        if (writes_local_memory(unit, write)) {
            build_marker(unit, CALL_IN_STEP, write);
            build_marker(unit, CALL_IN_STEP, LLVMGetNextInstruction(write));
        }
    return true;
}

/* The objects that atomics read in the loops that wait. */
static struct list find_polled(struct unit *unit, const struct flow *flow, const struct list *instructions)
{
    struct map waiting = {.arena = unit->arena};
    struct list polled = {.arena = unit->arena};
    for (unsigned i = 0; i < instructions->count; i++)
        if (gives_turn(instructions->items[i]) && flow_node_of(flow, instructions->items[i])->loop)
            map_add(&waiting, flow_node_of(flow, instructions->items[i])->loop);
    for (unsigned i = 0; i < instructions->count; i++) {
        LLVMValueRef read = instructions->items[i];
        const struct loop *loop = flow_node_of(flow, read)->loop;
        if (!loop || !map_get(&waiting, loop) || !is_atomic_access(read) || !watches_memory(unit, read))
            continue;
        struct list objects = objects_reached(unit, read);
        while (objects.count)
            list_push(&polled, list_pop(&objects));
    }
    return polled;
}

static bool releases(const struct unit *unit, LLVMValueRef instruction, const struct list *polled)
{
    if (!is_atomic_access(instruction) || !signals(unit, instruction))
        return false;
    struct object object = object_of(unit, ir_access_pointer(instruction));
    return overlaps_any(&object, polled);
}

void let_lock_holders_pass(struct unit *unit, LLVMValueRef function)
{
    /* With checks, retry loops look like waits, and the shadows' atomics like releases. */
    if (!unit->request->target.sub_group_size || unit->request->checks)
        return;
    const struct flow *flow = flow_describe(unit, function);
    struct list instructions = flow_instructions(flow, 0, flow->count);
    struct list polled = find_polled(unit, flow, &instructions);
    unsigned end = instructions.count;
    while (end && !releases(unit, instructions.items[end - 1], &polled))
        end--;
    for (unsigned i = 0; i < end; i++)
        if (ir_calls(instructions.items[i], CALL_IN_STEP)) {
            LLVMPositionBuilderBefore(unit->builder, instructions.items[i]);
            LLVMBuildFence(unit->builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
            LLVMInstructionEraseFromParent(instructions.items[i]);
        }
}
