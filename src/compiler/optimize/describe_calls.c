/* Finds what the callers of each kept function may count on: which memory it touches, and whether one call
 * can serve all work-items.
 *
 * Needs: ids not yet placed.
 * Leaves: FACT_ALIKE, FACT_CONTAINED, and the attributes that LLVM can infer.
 * Precondition: each fact holds for all that the function calls. An alike function reads no id, has no
 * variable in memory and has no effect. */
#include "compiler/analysis/objects.h"
#include "compiler/bridge/analysis.h"
#include "compiler/optimize/passes.h"
#include "compiler/unit/kept.h"

static bool is_alike(LLVMValueRef instruction)
{
    if (kept_callee(instruction))
        return has_fact(kept_callee(instruction), FACT_ALIKE);
    return !bridge_has_side_effects(instruction) && !LLVMIsAAllocaInst(instruction) &&
           !ir_calls_prefix(instruction, CALL_GLOBAL_ID) && !ir_calls_prefix(instruction, CALL_LOCAL_ID) &&
           !ir_calls_prefix(instruction, CALL_GROUP_ID);
}

static bool is_contained(const struct unit *unit, LLVMValueRef instruction)
{
    struct list objects = objects_reached(unit, instruction);
    for (unsigned i = 0; i < objects.count; i++)
        if (object_is_shared(objects.items[i]))
            return false;
    return true;
}

static void describe(const struct unit *unit, LLVMValueRef function)
{
    bool alike = true, contained = true;
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block) {
            alike = alike && is_alike(instruction);
            contained = contained && is_contained(unit, instruction);
        }
    set_fact(function, FACT_ALIKE, alike);
    set_fact(function, FACT_CONTAINED, contained);
}

bool describe_calls(struct unit *unit)
{
    struct list functions = kept_functions(unit);
    for (unsigned i = 0; i < functions.count; i++)
        describe(unit, functions.items[i]);
    return !functions.count || unit_run_passes(unit, "cgscc(function-attrs)");
}
