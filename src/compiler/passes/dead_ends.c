/* A work-item that reaches `unreachable` ends there. Producers of SPIR-V write it after a call that reports
 * an error, and LLVM would drop the test that leads to it.
 *
 * Needs: everything inlined.
 * Leaves: `unreachable` only as the bare default of switches, which says that the cases are complete. */
#include "compiler/passes/passes.h"

static bool is_bare_default(LLVMBasicBlockRef block)
{
    FOR_EACH_USE(use, LLVMBasicBlockAsValue(block))
        if (!LLVMIsASwitchInst(LLVMGetUser(use)) || LLVMGetSwitchDefaultDest(LLVMGetUser(use)) != block)
            return false;
    return LLVMGetFirstInstruction(block) == LLVMGetLastInstruction(block);
}

bool return_at_dead_ends(struct unit *unit)
{
    FOR_EACH_BLOCK(block, unit->kernel) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsAUnreachableInst(end) || is_bare_default(block))
            continue;
        LLVMPositionBuilderBefore(unit->builder, end);
        LLVMBuildRetVoid(unit->builder);
        LLVMInstructionEraseFromParent(end);
    }
    return true;
}
