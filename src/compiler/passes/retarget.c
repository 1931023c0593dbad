/* Makes spir64 IR fit for the host's back end. Address spaces and type-based alias facts stay.
 *
 * Leaves: C calling conventions and no casts of handles. No parameter is `noalias`, with which LLVM would
 * drop a reload across a barrier, or `noundef`, with which it would drop the way that leads to a discarded
 * result. */
#include "compiler/passes/passes.h"
#include "compiler/program/module.h"
#include <string.h>

static const char *const dropped_promises[] = {"noalias", "noundef", NULL};

static bool is_handle_cast(LLVMValueRef function)
{
    const char *name = ir_name(function);
    return LLVMIsDeclaration(function) &&
           (strstr(name, "__weft_cast") || strcmp(name, "__translate_sampler_initializer") == 0);
}

static void retarget_call(struct unit *unit, LLVMValueRef call)
{
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    if (callee && is_handle_cast(callee)) {
        LLVMPositionBuilderBefore(unit->builder, call);
        ir_replace(call, build_handle_cast(unit->builder, LLVMGetOperand(call, 0), LLVMTypeOf(call)));
        return;
    }
    LLVMSetInstructionCallConv(call, LLVMCCallConv);
    LLVMRemoveCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, ir_attribute_kind("noinline"));
    for (unsigned i = 1; i <= LLVMGetNumArgOperands(call); i++)
        for (const char *const *promise = dropped_promises; *promise; promise++)
            LLVMRemoveCallSiteEnumAttribute(call, i, ir_attribute_kind(*promise));
}

static void retarget_function(struct unit *unit, LLVMValueRef function)
{
    LLVMSetFunctionCallConv(function, LLVMCCallConv);
    for (unsigned i = 1; i <= LLVMCountParams(function); i++)
        for (const char *const *promise = dropped_promises; *promise; promise++)
            LLVMRemoveEnumAttributeAtIndex(function, i, ir_attribute_kind(*promise));
    if (LLVMIsDeclaration(function))
        return;
    if (function != unit->kernel)
        LLVMSetLinkage(function, LLVMInternalLinkage);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (LLVMIsACallInst(instruction))
                retarget_call(unit, instruction);
}

bool retarget(struct unit *unit)
{
    char *triple = LLVMGetTargetMachineTriple(unit->machine);
    LLVMSetTarget(unit->module, triple);
    LLVMDisposeMessage(triple);
    LLVMSetModuleDataLayout(unit->module, unit->layout);
    FOR_EACH_FUNCTION(function, unit->module)
        retarget_function(unit, function);
    FOR_EACH_GLOBAL(variable, unit->module)
        if (LLVMGetLinkage(variable) == LLVMLinkOnceODRLinkage)
            LLVMSetLinkage(variable, LLVMInternalLinkage);
    return true;
}
