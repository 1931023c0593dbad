/* Inlines the calls of kept functions that a tuned variant can afford to: those in its deepest loops, and all
 * of a function that is small or has one call left. Their meaning is settled, so the bits stay.
 *
 * Needs: to come before `specialize`, which then sees the launch's values through them.
 * Leaves: no undefined operand.
 * Precondition: none. */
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

bool inline_more(struct unit *unit)
{
    if (!kept_functions(unit).count)
        return true;
    struct list callees = cost_list_callees(unit);
    struct list calls = cost_choose_hot_calls(unit, &callees);
    for (LLVMValueRef call; (call = list_pop(&calls));)
        bridge_inline(call, note_call, &calls);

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
