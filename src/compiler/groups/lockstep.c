/* Programs for GPUs count on a sub-group's work-items being in step, and share local memory among them with
 * no barrier. Where the user has set the size of sub-groups, each write to local memory is put between two:
 *
 *     store x, p     becomes     sub_group_barrier; store x, p; sub_group_barrier
 *
 * Unlike the program's own, these wait only so long for work-items that spin: see sweeps.c.
 *
 * Needs: the plan, and synchronization not yet classified. A kernel that is built for gdb stays scalar. */
#include "compiler/analysis/objects.h"
#include "compiler/analysis/synchronization.h"
#include "compiler/bridge/analysis.h"
#include "compiler/groups/passes.h"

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
