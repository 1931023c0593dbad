/* Chooses the functions that stay calls. This comes before variants fork, since what is contracted and how
 * often an array is cleared depend on it.
 *
 * Needs: the library linked in, and variables promoted.
 * Leaves: the kept functions of unit/kept.h. Each makes its own copy of a struct that is passed by value.
 * Precondition: neither the function nor one that it calls has a barrier, a sub-group function, a fence, an
 * atomic or volatile access, or a dead end. The kernel has not both sub-group
 * functions and atomic or volatile accesses. */
#include "compiler/cost/calls.h"
#include "compiler/lower/passes.h"
#include "compiler/program/module.h"
#include "compiler/support/emit.h"
#include "compiler/unit/kept.h"

/* Most of a builtin that takes a pointer, such as an image's, is folded away once its arguments are known. */
enum { USUAL_BUILTIN_SIZE = 40 };

static bool can_stand_alone(const struct callee *callee, const struct map *alone)
{
    for (unsigned i = 0; i < callee->callees.count; i++)
        if (!map_get(alone, callee->callees.items[i]))
            return false;
    FOR_EACH_BLOCK(block, callee->function)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (LLVMIsAUnreachableInst(instruction) || kept_forbids(instruction))
                return false;
    return !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(callee->function));
}

/* The library's inner functions count on constant arguments, so only those that the program calls may stay.
 */
static void find_candidates(struct unit *unit, const struct list *callees)
{
    struct map alone = {.arena = unit->arena};
    for (unsigned i = 0; i < callees->count; i++) {
        struct callee *caller = callees->items[i];
        if (can_stand_alone(caller, &alone))
            map_add(&alone, caller);
        for (unsigned k = 0; has_fact(caller->function, FACT_OWN) && k < caller->callees.count; k++) {
            struct callee *callee = caller->callees.items[k];
            if (!has_fact(callee->function, FACT_OWN) && takes_pointer(callee->function))
                callee->most_size = USUAL_BUILTIN_SIZE;
            else
                callee->may_stay = map_get(&alone, callee);
            callee->wants_to_stay = has_fact(callee->function, FACT_NOINLINE);
        }
    }
}

/* The library's `noinline` functions run as they are, and no pass would prepare what they call. */
static void rule_out_below_library_calls(struct unit *unit, const struct list *callees)
{
    struct map below = {.arena = unit->arena};
    for (unsigned i = callees->count; i-- > 0;) {
        struct callee *caller = callees->items[i];
        if (!map_get(&below, caller) && !ir_has_attribute(caller->function, "noinline"))
            continue;
        caller->may_stay = false;
        for (unsigned k = 0; k < caller->callees.count; k++)
            map_add(&below, caller->callees.items[k]);
    }
}

static void copy_struct(struct unit *unit, LLVMValueRef function, unsigned index, LLVMTypeRef type)
{
    LLVMValueRef parameter = LLVMGetParam(function, index);
    LLVMAttributeRef stated = parameter_attribute(function, index, "align");
    unsigned alignment = stated ? LLVMGetEnumAttributeValue(stated) : 1;
    kept_position_at_start(unit, function);
    LLVMValueRef copy = ir_build_variable(unit->builder, type);
    if (alignment > LLVMGetAlignment(copy))
        LLVMSetAlignment(copy, alignment);
    LLVMReplaceAllUsesWith(parameter, LLVMBuildPointerCast(unit->builder, copy, LLVMTypeOf(parameter), ""));
    LLVMBuildMemCpy(unit->builder, copy, alignment, parameter, alignment,
                    ir_int64(unit->context, LLVMABISizeOfType(unit->layout, type)));
}

static void keep(struct unit *unit, LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (parameter_attribute(function, i, "byval"))
            copy_struct(unit, function, i,
                        LLVMGetTypeAttributeValue(parameter_attribute(function, i, "byval")));
    kept_drop_parameter_attributes(unit, function);
    struct list calls = kept_calls_of(unit->arena, function);
    for (unsigned i = 0; i < calls.count; i++)
        allow_motion(calls.items[i]);
    set_kept(function, true);
}

/* Lanes that wait must foresee who can still come to a sub-group function, which a call would hide. */
static bool may_need_foresight(const struct unit *unit, const struct list *callees)
{
    for (unsigned i = 0; unit->info->flags & KERNEL_WATCHES && i < callees->count; i++)
        FOR_EACH_BLOCK(block, ((const struct callee *)callees->items[i])->function)
            FOR_EACH_INSTRUCTION(instruction, block)
                if (is_cross_lane(instruction))
                    return true;
    return false;
}

bool keep_calls(struct unit *unit)
{
    if (!may_keep_calls(unit))
        return true;
    struct list callees = cost_list_callees(unit);
    if (may_need_foresight(unit, &callees))
        return true;
    find_candidates(unit, &callees);
    rule_out_below_library_calls(unit, &callees);
    cost_choose_kept(&callees);
    for (unsigned i = 0; i < callees.count; i++) {
        const struct callee *callee = callees.items[i];
        if (callee->stays)
            keep(unit, callee->function);
    }
    return true;
}
