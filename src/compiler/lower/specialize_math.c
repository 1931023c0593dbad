/* Chooses among the forms that the library has for a maths function, before any of them is inlined.
 *
 * Needs: for `relax-math`, the calls' fast-math flags, and no library yet. For `fold-target`, the library.
 * Leaves: a call that allows approximation calls the relaxed form, if there is one. The library's
 * questions about the target are constants. */
#include "compiler/lower/passes.h"
#include "compiler/program/module.h"
#include <string.h>

/* Starts of mangled names. The operands' types follow, and are the same for both forms. */
static const struct {
    const char *exact, *relaxed;
} relaxations[] = {
    {"_Z3sin", "_Z10native_sin"},     {"_Z3cos", "_Z10native_cos"},   {"_Z3exp", "_Z10native_exp"},
    {"_Z5exp10", "_Z12native_exp10"}, {"_Z4powr", "_Z11native_powr"}, {"_Z3pow", "_Z18__weft_relaxed_pow"},
};

static void relax_calls(struct unit *unit, LLVMValueRef function, const char *relaxed_name)
{
    struct list calls = {.arena = unit->arena};
    FOR_EACH_USE(use, function)
        if (ir_calls(LLVMGetUser(use), ir_name(function)) &&
            (LLVMGetFastMathFlags(LLVMGetUser(use)) & LLVMFastMathApproxFunc))
            list_push(&calls, LLVMGetUser(use));
    for (LLVMValueRef call = list_pop(&calls); call; call = list_pop(&calls)) {
        LLVMValueRef relaxed = LLVMGetNamedFunction(unit->module, relaxed_name);
        if (!relaxed)
            relaxed = LLVMAddFunction(unit->module, relaxed_name, LLVMGlobalGetValueType(function));
        LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, relaxed);
    }
}

static bool is_float_builtin(LLVMValueRef function)
{
    LLVMTypeRef result = ir_element_type(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
    return LLVMIsDeclaration(function) && LLVMGetTypeKind(result) == LLVMFloatTypeKind;
}

/* Calls that were compiled with -cl-unsafe-math-optimizations go to the faster, rougher forms. */
bool relax_math(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module)
        for (size_t i = 0; is_float_builtin(function) && i < COUNT_OF(relaxations); i++) {
            size_t length = strlen(relaxations[i].exact);
            if (strncmp(ir_name(function), relaxations[i].exact, length) != 0)
                continue;
            relax_calls(unit, function,
                        job_format(unit->job, "%s%s", relaxations[i].relaxed, ir_name(function) + length));
        }
    return true;
}

static void answer(struct unit *unit, const char *name, bool truth)
{
    LLVMValueRef query = LLVMGetNamedFunction(unit->module, name);
    LLVMValueRef constant = LLVMConstInt(LLVMInt1TypeInContext(unit->context), truth, false);
    while (query && LLVMGetFirstUse(query))
        ir_replace(LLVMGetUser(LLVMGetFirstUse(query)), constant);
}

void allow_motion(LLVMValueRef call)
{
    unsigned convergent = ir_attribute_kind("convergent");
    LLVMRemoveEnumAttributeAtIndex(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex, convergent);
    LLVMRemoveCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, convergent);
}

/* So that the exp of an invariant can leave its loop. */
static void allow_hoisting(LLVMValueRef primitive)
{
    FOR_EACH_USE(use, primitive)
        allow_motion(LLVMGetUser(use));
    if (!strstr(ir_name(primitive), CALL_SLEEF))
        ir_add_attribute(primitive, LLVMAttributeFunctionIndex, "speculatable", 0);
}

/* Answers the questions of builtins/target.h, so that the inliner copies only the paths that run. */
bool fold_target_queries(struct unit *unit)
{
    const struct isa *isa = unit_isa(unit);
    answer(unit, CALL_TARGET_HAS "fma", isa->has_fma);
    answer(unit, CALL_TARGET_HAS "estimates", isa->has_estimates);
    answer(unit, CALL_TARGET_HAS "fine_estimates", isa->has_fine_estimates);
    answer(unit, CALL_TARGET_HAS "exponent_instructions", isa->has_exponent_instructions);
    answer(unit, CALL_TARGET_HAS "math_tables", isa->has_math_tables);
    answer(unit, CALL_TARGET_HAS "directed_conversions", isa->has_directed_conversions);
    answer(unit, CALL_TARGET_HAS "flushing", unit->code.flushes_subnormals);
    answer(unit, CALL_TARGET_HAS "saturating_narrowing", isa->has_saturating_narrowing);
    FOR_EACH_FUNCTION(function, unit->module)
        if (LLVMIsDeclaration(function) && strstr(ir_name(function), CALL_LANEWISE))
            allow_hoisting(function);
    return true;
}
