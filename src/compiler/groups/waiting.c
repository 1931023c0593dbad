/* Recognizes spin locks and polling loops. */
#include "compiler/groups/waiting.h"
#include "compiler/bridge/analysis.h"

enum { MAX_EXIT_TEST_DEPTH = 4 };

static bool has_invariant_operands(const struct flow *flow, const struct loop *loop, LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(instruction, i));
        if (operand && operand != ir_access_pointer(instruction) &&
            loop_contains(loop, flow_node_of(flow, operand)))
            return false;
    }
    return true;
}

static bool changes_nothing(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction))
        return bridge_has_side_effects(instruction) || LLVMIsAtomic(instruction);
    return LLVMIsAAtomicRMWInst(instruction) && LLVMIsAConstant(LLVMGetOperand(instruction, 1)) &&
           LLVMIsNull(LLVMGetOperand(instruction, 1));
}

static bool decides_exit(const struct flow *flow, const struct loop *loop, LLVMValueRef value, unsigned depth)
{
    FOR_EACH_USE(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        const struct node *node = flow_node_of(flow, user);
        if (LLVMIsABranchInst(user)
                ? node->successor_count == 2 &&
                      !(loop_contains(loop, node->successors[0]) && loop_contains(loop, node->successors[1]))
                : depth && !ir_access_pointer(user) && decides_exit(flow, loop, user, depth - 1))
            return true;
    }
    return false;
}

bool waits_for_others(const struct plan *plan, const struct flow *flow, LLVMValueRef instruction)
{
    const struct loop *loop = flow_node_of(flow, instruction)->loop;
    bool takes_lock =
        LLVMIsAAtomicCmpXchgInst(instruction) ||
        (LLVMIsAAtomicRMWInst(instruction) && LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg);
    bool polls = !plan->has_barriers && changes_nothing(instruction);
    return loop && (takes_lock || polls) && has_invariant_operands(flow, loop, instruction) &&
           decides_exit(flow, loop, instruction, MAX_EXIT_TEST_DEPTH);
}
