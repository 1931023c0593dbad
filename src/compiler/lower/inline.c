/* Inlines every call into the kernel, but for those to kept functions and to the library's `noinline` ones,
 * which get the same treatment themselves.
 *
 * Working from the top down copies each instruction once, and drops the branches that constant
 * arguments decide. Working from the last call to the first keeps the blocks that are split short.
 *
 * Calls to const functions that branch wait for a later round, since equal calls can be merged and equal
 * branches cannot. That is how sin(x) and cos(x) come to share their reduction.
 *
 * Needs: the library linked in.
 * Leaves: no function but the kernel and those. */
#include "compiler/bridge/module.h"
#include "compiler/lower/passes.h"
#include "compiler/program/module.h"

enum { MAX_ROUNDS = 4 }; /* each scans the whole function */

struct inliner {
    struct list calls, roots;
    struct map known_roots;
    unsigned round;
    struct map awaited; /* the callees of the calls that wait for the next round */
    bool may_merge;     /* whether one of them has several */
};

static bool is_worth_merging(LLVMValueRef callee)
{
    LLVMAttributeRef memory =
        LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex, ir_attribute_kind("memory"));
    return memory && LLVMGetEnumAttributeValue(memory) == 0 &&
           LLVMGetFirstBasicBlock(callee) != LLVMGetLastBasicBlock(callee);
}

/* What `call` calls if that is to be inlined, or else NULL. */
static LLVMValueRef note_callee(struct inliner *inliner, LLVMValueRef call)
{
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    if (!callee || LLVMIsDeclaration(callee))
        return NULL;
    if (!ir_has_attribute(callee, "noinline"))
        return callee;
    if (map_add(&inliner->known_roots, callee))
        list_push(&inliner->roots, callee);
    return NULL;
}

static void note_inlined_call(void *data, LLVMValueRef call)
{
    struct inliner *inliner = data;
    LLVMValueRef callee = note_callee(inliner, call);
    if (callee && inliner->round < MAX_ROUNDS && is_worth_merging(callee)) {
        allow_motion(call);
        inliner->may_merge |= !map_add(&inliner->awaited, callee);
    } else if (callee) {
        list_push(&inliner->calls, call);
    }
}

static bool inline_noted_calls(struct unit *unit, struct inliner *inliner)
{
    for (LLVMValueRef call = list_pop(&inliner->calls); call; call = list_pop(&inliner->calls)) {
        LLVMValueRef callee = LLVMGetCalledValue(call);
        if (LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee) ||
            !bridge_inline(call, note_inlined_call, inliner))
            return unit_fail(unit, "the call to '%s' does not fit its definition", ir_name(callee));
    }
    return true;
}

static bool inline_into(struct unit *unit, struct inliner *inliner, LLVMValueRef root)
{
    /* Merging would also drop accesses that are still to be checked. */
    inliner->round = unit->request->checks ? MAX_ROUNDS : 0;
    do {
        inliner->round++;
        inliner->awaited = (struct map){.arena = unit->arena};
        inliner->may_merge = false;
        FOR_EACH_BLOCK(block, root)
            FOR_EACH_INSTRUCTION(instruction, block)
                if (LLVMIsACallInst(instruction) && note_callee(inliner, instruction))
                    list_push(&inliner->calls, instruction);
        if (!inline_noted_calls(unit, inliner) ||
            (inliner->may_merge && !unit_run_function_passes(unit, root, "sroa,early-cse")))
            return false;
    } while (inliner->awaited.count);
    return true;
}

/* A kernel hands its structs on to its body. As it has no other use for them, that needs no copy. */
static void pass_own_structs_on(LLVMValueRef kernel)
{
    if (LLVMCountBasicBlocks(kernel) > 1)
        return;
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        LLVMValueRef parameter = LLVMGetParam(kernel, i);
        LLVMValueRef call = LLVMIsACallInst(ir_only_user(parameter));
        if (parameter_attribute(kernel, i, "byval") && *ir_callee_name(call) &&
            ir_only_user(LLVMGetCalledValue(call)) && i < LLVMGetNumArgOperands(call) &&
            LLVMGetOperand(call, i) == parameter) {
            LLVMRemoveCallSiteEnumAttribute(call, i + 1, ir_attribute_kind("byval"));
            LLVMRemoveEnumAttributeAtIndex(LLVMGetCalledValue(call), i + 1, ir_attribute_kind("byval"));
        }
    }
}

bool inline_calls(struct unit *unit)
{
    struct inliner inliner = {
        .calls.arena = unit->arena, .roots.arena = unit->arena, .known_roots.arena = unit->arena};
    pass_own_structs_on(unit->kernel);
    for (LLVMValueRef root = unit->kernel; root; root = list_pop(&inliner.roots))
        if (!inline_into(unit, &inliner, root))
            return false;
    return unit_run_passes(unit, "globaldce");
}
