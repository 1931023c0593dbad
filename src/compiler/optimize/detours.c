/* Lets branches pass by the empty blocks that several of them share. An optimizer leaves one after
 * `if (a) continue; ...; if (b) continue;`, and LLVM then turns neither test into a select.
 *
 *     a -> empty, b;  b -> empty, join;  empty -> join     becomes     a -> join, b;  b -> join
 *
 * Precondition: the block holds only its branch, and so no phi. */
#include "compiler/optimize/passes.h"
#include "compiler/support/emit.h"

/* Where the block leads if it does nothing else, or NULL. */
static LLVMBasicBlockRef forwarded_to(LLVMBasicBlockRef block)
{
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetFirstInstruction(block));
    return branch && !LLVMIsConditional(branch) ? LLVMGetSuccessor(branch, 0) : NULL;
}

static void redirect(LLVMValueRef branch, unsigned edge, LLVMBasicBlockRef target)
{
    LLVMBasicBlockRef from = LLVMGetInstructionParent(branch), detour = LLVMGetSuccessor(branch, edge);
    FOR_EACH_PHI(phi, target)
        LLVMAddIncoming(phi, &(LLVMValueRef){ir_incoming_value(phi, detour)}, &from, 1);
    LLVMSetSuccessor(branch, edge, target);
}

/* For a branch whose other edge already leads to the target. */
static void replace_by_selects(LLVMBuilderRef builder, LLVMValueRef branch, unsigned edge,
                               LLVMBasicBlockRef target)
{
    LLVMBasicBlockRef from = LLVMGetInstructionParent(branch), detour = LLVMGetSuccessor(branch, edge);
    LLVMPositionBuilderBefore(builder, branch);
    FOR_EACH_PHI(phi, target) {
        unsigned index = 0;
        while (LLVMGetIncomingBlock(phi, index) != from)
            index++;
        LLVMValueRef values[2];
        values[edge] = ir_incoming_value(phi, detour);
        values[1 - edge] = LLVMGetIncomingValue(phi, index);
        LLVMSetOperand(phi, index,
                       LLVMBuildSelect(builder, LLVMGetCondition(branch), values[0], values[1], ""));
    }
    LLVMBuildBr(builder, target);
    LLVMInstructionEraseFromParent(branch);
}

static void pass_by(struct unit *unit, LLVMBasicBlockRef detour, LLVMBasicBlockRef target)
{
    struct list branches = {.arena = unit->arena};
    FOR_EACH_USE(use, LLVMBasicBlockAsValue(detour))
        list_push(&branches, LLVMGetUser(use));
    for (unsigned i = 0; branches.count > 1 && i < branches.count; i++) {
        LLVMValueRef branch = LLVMIsABranchInst(branches.items[i]);
        if (!branch || !LLVMIsConditional(branch) ||
            LLVMGetSuccessor(branch, 0) == LLVMGetSuccessor(branch, 1))
            continue;
        unsigned edge = LLVMGetSuccessor(branch, 1) == detour;
        if (LLVMGetSuccessor(branch, 1 - edge) == target)
            replace_by_selects(unit->builder, branch, edge, target);
        else
            redirect(branch, edge, target);
    }
}

bool shorten_detours(struct unit *unit)
{
    FOR_EACH_BLOCK(block, unit->kernel)
        if (forwarded_to(block) && forwarded_to(block) != block)
            pass_by(unit, block, forwarded_to(block));
    return true;
}
