/* Inlines every call into the kernel, but for those to the library's `noinline` functions, which get
 * the same treatment themselves.
 *
 * Working from the top down copies each instruction once, and drops the branches that constant
 * arguments decide. Working from the last call to the first keeps the blocks that are split short. */
#include "compiler/bridge/module.h"
#include "compiler/passes/passes.h"
#include "compiler/program/module.h"

struct inliner {
    struct list calls, roots;
    struct map known_roots;
};

static void note_call(void *data, LLVMValueRef call)
{
    struct inliner *inliner = data;
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    if (!callee || LLVMIsDeclaration(callee))
        return;
    if (!LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex, attribute_kind("noinline")))
        list_push(&inliner->calls, call);
    else if (map_add(&inliner->known_roots, callee))
        list_push(&inliner->roots, callee);
}

static LLVMValueRef only_user(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

/* A kernel hands its structs on to its body. As it has no other use for them, that needs no copy. */
static void pass_own_structs_on(LLVMValueRef kernel)
{
    if (LLVMCountBasicBlocks(kernel) > 1)
        return;
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        LLVMValueRef parameter = LLVMGetParam(kernel, i);
        LLVMValueRef call = LLVMIsACallInst(only_user(parameter));
        if (parameter_attribute(kernel, i, "byval") && *ir_callee_name(call) &&
            only_user(LLVMGetCalledValue(call)) && i < LLVMGetNumArgOperands(call) &&
            LLVMGetOperand(call, i) == parameter) {
            LLVMRemoveCallSiteEnumAttribute(call, i + 1, attribute_kind("byval"));
            LLVMRemoveEnumAttributeAtIndex(LLVMGetCalledValue(call), i + 1, attribute_kind("byval"));
        }
    }
}

bool inline_calls(struct unit *unit)
{
    struct inliner inliner = {{.arena = unit->arena}, {.arena = unit->arena}, {.arena = unit->arena}};
    pass_own_structs_on(unit->kernel);
    for (LLVMValueRef root = unit->kernel; root; root = list_pop(&inliner.roots)) {
        FOR_EACH_BLOCK(block, root)
            FOR_EACH_INSTRUCTION(instruction, block)
                if (LLVMIsACallInst(instruction))
                    note_call(&inliner, instruction);
        for (LLVMValueRef call = list_pop(&inliner.calls); call; call = list_pop(&inliner.calls)) {
            LLVMValueRef callee = LLVMGetCalledValue(call);
            if (LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee) ||
                !bridge_inline(call, note_call, &inliner))
                return unit_fail(unit, "the call to '%s' does not fit its definition", ir_name(callee));
        }
    }
    return unit_run_passes(unit, "globaldce");
}
