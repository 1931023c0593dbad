/* Where work-items run one at a time because vectors of them would not pay, lets LLVM vectorize each one's
 * own loops and short vectors, as in code that was written for a CPU.
 *
 * Needs: the region's tiles.
 * Precondition: none. Without fast-math flags LLVM keeps the order of every sum. */
#include "compiler/optimize/passes.h"
#include "compiler/support/emit.h"
#include "compiler/unit/kept.h"
#include "compiler/vectorize/instructions.h"
#include <string.h>

#define VARIANTS "vector-function-abi-variant"

static const char *declare_wide_form(struct unit *unit, LLVMValueRef call, unsigned lanes)
{
    unsigned count = LLVMGetNumArgOperands(call);
    const char *name = job_format(unit->job, "%s.v%u", ir_callee_name(call), lanes);
    LLVMTypeRef parameters[count + 1];
    for (unsigned i = 0; i < count; i++)
        parameters[i] = LLVMVectorType(LLVMTypeOf(LLVMGetOperand(call, i)), lanes);
    if (!LLVMGetNamedFunction(unit->module, name))
        ir_mark_pure(LLVMAddFunction(
            unit->module, name,
            LLVMFunctionType(LLVMVectorType(LLVMTypeOf(call), lanes), parameters, count, false)));
    return job_format(unit->job, "_ZGV_LLVM_N%u%.*s_%s(%s)", lanes, (int)count, "vvvv", ir_callee_name(call),
                      name);
}

/* Tells LLVM of the forms that `lower_lanewise` takes. */
static void offer_wide_forms(struct unit *unit, LLVMValueRef call)
{
    const char *forms = declare_wide_form(unit, call, 2);
    for (unsigned lanes = 4; lanes <= target_usual_lanes(unit->request->target); lanes *= 2)
        forms = job_format(unit->job, "%s,%s", forms, declare_wide_form(unit, call, lanes));
    LLVMAddCallSiteAttribute(
        call, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(unit->context, VARIANTS, strlen(VARIANTS), forms, strlen(forms)));
}

static bool vectorize_within(struct unit *unit, LLVMValueRef function)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (ir_calls_prefix(instruction, CALL_LANEWISE) && !is_shared_argument(instruction, 0))
                offer_wide_forms(unit, instruction);
            else if (ir_calls(instruction, CALL_ITEM) || ir_calls(instruction, CALL_ITEM_COUNT))
                ir_replace(instruction, ir_int32(unit->context, ir_calls(instruction, CALL_ITEM_COUNT)));
    return unit_run_function_passes(unit, function,
                                    "instcombine<no-verify-fixpoint>,slp-vectorizer,loop-vectorize");
}

bool vectorize_within_item(struct unit *unit, struct region *region)
{
    return region->tile.lanes > 1 || unit->plan->vector.lanes == 1 || region->takes_turns ||
           vectorize_within(unit, region->function);
}

/* Those that are left in their first form are called by one work-item at a time. */
bool vectorize_within_callees(struct unit *unit)
{
    struct list functions = kept_functions(unit);
    for (unsigned i = 0; unit->plan->vector.lanes > 1 && i < functions.count; i++)
        if (!has_fact(functions.items[i], FACT_VERSION) && !vectorize_within(unit, functions.items[i]))
            return false;
    return true;
}
