#include "compiler/frontend/assembly.h"
#include "compiler/support/ir.h"
#include <stdlib.h>
#include <string.h>

static bool is_empty_assembly(LLVMValueRef instruction)
{
    if (!LLVMIsACallInst(instruction) || !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
        return false;
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(instruction), &length);
    return !length || strspn(text, " \t\r\n") >= length;
}

/* An output has the value of the input that is tied to it: "=r,0" is what Clang makes of "+r"(x). NULL if
 * another output lies in memory, or the types differ. */
static LLVMValueRef tied_inputs(LLVMBuilderRef builder, LLVMValueRef call, char *constraints)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    bool has_several = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    LLVMValueRef result = LLVMConstNull(type);
    if (strstr(constraints, "=*"))
        return NULL;
    unsigned operand = 0;
    for (char *next; (next = strsep(&constraints, ",")) && *next != '~'; operand += *next != '=') {
        char *end;
        unsigned output = strtoul(next, &end, 10);
        if (end == next)
            continue;
        LLVMValueRef input = LLVMGetOperand(call, operand);
        if (LLVMTypeOf(input) != (has_several ? LLVMStructGetTypeAtIndex(type, output) : type))
            return NULL;
        result = has_several ? LLVMBuildInsertValue(builder, result, input, output, "") : input;
    }
    return result;
}

static void remove_call(struct job *job, LLVMBuilderRef builder, LLVMValueRef call)
{
    size_t length;
    const char *text = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    char *constraints = job_format(job, "%.*s", (int)length, text);
    LLVMPositionBuilderBefore(builder, call);
    if (strstr(constraints, "~{memory}"))
        LLVMBuildFence(builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
    if (LLVMGetFirstUse(call)) {
        LLVMValueRef result = tied_inputs(builder, call, constraints);
        if (result)
            ir_replace(call, result);
    } else {
        LLVMInstructionEraseFromParent(call);
    }
}

bool remove_empty_assembly(struct job *job, LLVMModuleRef module)
{
    size_t length;
    LLVMGetModuleInlineAsm(module, &length);
    if (length)
        return job_fail(job, "the device does not support inline assembly, here outside any function");
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(job->context);
    FOR_EACH_FUNCTION(function, module)
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(instruction, block)
                if (is_empty_assembly(instruction))
                    remove_call(job, builder, instruction);
    LLVMDisposeBuilder(builder);
    return true;
}
