/* Makes spir64 IR fit for the host's back end. Address spaces stay.
 *
 * Leaves: C calling conventions and no casts of handles. */
#include "compiler/lower/passes.h"
#include "compiler/program/module.h"
#include <string.h>

static bool is_handle_cast(LLVMValueRef function)
{
    const char *name = ir_name(function);
    return LLVMIsDeclaration(function) &&
           (strstr(name, CALL_CAST) || strcmp(name, "__translate_sampler_initializer") == 0);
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
}

static void retarget_function(struct unit *unit, LLVMValueRef function)
{
    LLVMSetFunctionCallConv(function, LLVMCCallConv);
    if (LLVMIsDeclaration(function))
        return;
    if (function != unit->kernel)
        LLVMSetLinkage(function, LLVMInternalLinkage);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (LLVMIsACallInst(instruction))
                retarget_call(unit, instruction);
}

LLVMTargetDataRef create_data_layout(const struct unit *unit)
{
    LLVMTargetDataRef host = LLVMCreateTargetDataLayout(unit->machine);
    char *text = LLVMCopyStringRepOfTargetData(host);
    LLVMTargetDataRef layout = LLVMCreateTargetData(job_format(unit->job, "%s-i128:64", text));
    LLVMDisposeMessage(text);
    LLVMDisposeTargetData(host);
    return layout;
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
