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

struct output {
    bool is_in_memory;
    unsigned index; /* among the call's operands if so, and else among its results */
};

/* False if the types differ. */
static bool set_output(LLVMBuilderRef builder, LLVMValueRef call, struct output output, LLVMValueRef input,
                       LLVMValueRef *result)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    if (output.is_in_memory) {
        LLVMSetAlignment(LLVMBuildStore(builder, input, LLVMGetOperand(call, output.index)), 1);
        type = LLVMGetTypeAttributeValue(
            LLVMGetCallSiteEnumAttribute(call, output.index + 1, ir_attribute_kind("elementtype")));
    } else if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        type = LLVMStructGetTypeAtIndex(type, output.index);
        if (type == LLVMTypeOf(input))
            *result = LLVMBuildInsertValue(builder, *result, input, output.index, "");
    } else {
        *result = input;
    }
    return type == LLVMTypeOf(input);
}

/* An output has the value of the input that is tied to it: "=r,0" is what Clang makes of "+r"(x). */
static void remove_call(struct job *job, LLVMBuilderRef builder, LLVMValueRef call)
{
    size_t length;
    const char *text = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    char *constraints = job_format(job, "%.*s", (int)length, text);
    LLVMPositionBuilderBefore(builder, call);
    if (strstr(constraints, "~{memory}"))
        LLVMBuildFence(builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
    bool has_result = LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMVoidTypeKind;
    LLVMValueRef result = has_result ? LLVMConstNull(LLVMTypeOf(call)) : NULL;
    struct output *outputs = ARENA_NEW(job->arena, struct output, length);
    unsigned output_count = 0, operands = 0, results = 0;
    for (char *next; (next = strsep(&constraints, ",")) && *next != '~';) {
        char *end;
        size_t tied = strtoul(next, &end, 10);
        if (*next == '=')
            outputs[output_count++] =
                (struct output){next[1] == '*', next[1] == '*' ? operands++ : results++};
        else if (end == next || tied >= output_count)
            operands++;
        else if (!set_output(builder, call, outputs[tied], LLVMGetOperand(call, operands++), &result))
            return;
    }
    if (has_result)
        LLVMReplaceAllUsesWith(call, result);
    LLVMInstructionEraseFromParent(call);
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
