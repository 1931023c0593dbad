/* Inlines the calls of kept functions that a tuned variant can afford to: those in its deepest loops, and all
 * of a function that is small or has one call left. It inlines all if most of the code then folds away. Their
 * meaning is settled, so the bits stay.
 *
 * Needs: to come before `specialize`, which then sees the launch's values through them.
 * Leaves: no undefined operand.
 * Precondition: none. */
#include "compiler/bridge/edit.h"
#include "compiler/bridge/module.h"
#include "compiler/cost/calls.h"
#include "compiler/lower/passes.h"
#include "compiler/optimize/passes.h"
#include "compiler/unit/kept.h"

static void note_call(void *calls, LLVMValueRef call)
{
    if (kept_callee(call))
        list_push(calls, call);
}

/* With all that they call. */
static void inline_wholly(struct list calls)
{
    for (LLVMValueRef call; (call = list_pop(&calls));)
        bridge_inline(call, note_call, &calls);
}

static struct list list_calls(struct unit *unit, LLVMValueRef function)
{
    struct list calls = {.arena = unit->arena};
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            note_call(&calls, instruction);
    return calls;
}

/* A structure that is no longer passed by pointer lives in registers, and what is known of its members may
 * decide most branches of the callees. The trial is on a copy, since the kernel's must not be simplified yet.
 */
static bool folds_when_inlined(struct unit *unit)
{
    LLVMValueRef trial = bridge_clone_function(unit->kernel);
    inline_wholly(list_calls(unit, trial));
    bool has_folded =
        unit_run_function_passes(
            unit, trial, "sroa,sccp,simplifycfg,early-cse,instcombine<no-verify-fixpoint>,simplifycfg") &&
        cost_has_folded(unit, trial);
    LLVMDeleteFunction(trial);
    return has_folded;
}

bool inline_more(struct unit *unit)
{
    if (!kept_functions(unit).count)
        return true;
    struct list callees = cost_list_callees(unit);
    bool folds = cost_may_fold(&callees) && folds_when_inlined(unit);
    set_fact(unit->kernel, FACT_FOLDS, folds);
    inline_wholly(folds ? list_calls(unit, unit->kernel) : cost_choose_hot_calls(unit, &callees));

    callees = cost_list_callees(unit);
    for (unsigned i = 0; i < callees.count; i++) {
        struct callee *callee = callees.items[i];
        callee->may_stay = is_kept(callee->function);
    }
    cost_choose_still_kept(&callees);
    for (unsigned i = 0; i < callees.count; i++) {
        const struct callee *callee = callees.items[i];
        if (callee->may_stay && !callee->stays)
            set_kept(callee->function, false);
    }
    if (!inline_calls(unit) || !unit_run_passes(unit, "function(sroa,early-cse)"))
        return false;
    struct list functions = kept_functions_and_kernel(unit);
    for (unsigned i = 0; i < functions.count; i++)
        ir_zero_undefined_operands(functions.items[i]);
    return true;
}
