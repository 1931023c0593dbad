/* Clang leaves a scope by a switch on where to go next, whose default is a dead end. In a loop that would be
 * one more exit, which every branch of the body seems to decide. The switch's last case becomes its default
 * instead.
 *
 * Needs: variables promoted.
 * Precondition: the switch's operand is a choice among constants, and each has a case. */
#include "compiler/lower/passes.h"
#include "compiler/support/emit.h"
#include <llvm-c/DebugInfo.h>

enum { MAX_FOLLOWED_PHIS = 32 };

/* Sets of small numbers are bits. The highest stands for any other value. */
static const uint64_t ANY_VALUE = (uint64_t)1 << 63;

static uint64_t as_set(LLVMValueRef value)
{
    bool is_small = LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64 &&
                    LLVMConstIntGetZExtValue(value) < 63;
    return is_small ? (uint64_t)1 << LLVMConstIntGetZExtValue(value) : ANY_VALUE;
}

/* What `value` may be on the edge from one block to another. */
static uint64_t values_on_edge(LLVMValueRef value, LLVMBasicBlockRef from, LLVMBasicBlockRef to,
                               unsigned *phis)
{
    bool is_followed = LLVMIsAPHINode(value) && ++*phis <= MAX_FOLLOWED_PHIS;
    uint64_t values = is_followed ? 0 : as_set(value);
    for (unsigned i = 0; is_followed && i < LLVMCountIncoming(value); i++)
        values |= values_on_edge(LLVMGetIncomingValue(value, i), LLVMGetIncomingBlock(value, i),
                                 LLVMGetInstructionParent(value), phis);
    LLVMValueRef choice = LLVMIsASwitchInst(LLVMGetBasicBlockTerminator(from));
    for (unsigned i = 1; choice && LLVMGetOperand(choice, 0) == value && i < LLVMGetNumSuccessors(choice);
         i++)
        if (LLVMGetSuccessor(choice, i) != to)
            values &= ~as_set(LLVMGetSwitchCaseValue(choice, i)) | ANY_VALUE;
    return values;
}

static bool has_idle_default(LLVMValueRef choice)
{
    LLVMBasicBlockRef end = LLVMGetSwitchDefaultDest(choice);
    return LLVMGetNumSuccessors(choice) > 1 && LLVMIsAUnreachableInst(LLVMGetFirstInstruction(end)) &&
           !values_on_edge(LLVMGetOperand(choice, 0), LLVMGetInstructionParent(choice), end, &(unsigned){0});
}

static void drop_default(struct unit *unit, LLVMValueRef choice)
{
    LLVMBasicBlockRef end = LLVMGetSwitchDefaultDest(choice);
    unsigned last = LLVMGetNumSuccessors(choice) - 1;
    LLVMPositionBuilderBefore(unit->builder, choice);
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(choice));
    LLVMValueRef shorter =
        LLVMBuildSwitch(unit->builder, LLVMGetOperand(choice, 0), LLVMGetSuccessor(choice, last), last - 1);
    for (unsigned i = 1; i < last; i++)
        LLVMAddCase(shorter, LLVMGetSwitchCaseValue(choice, i), LLVMGetSuccessor(choice, i));
    LLVMInstructionEraseFromParent(choice);
    if (!LLVMGetFirstUse(LLVMBasicBlockAsValue(end)))
        LLVMDeleteBasicBlock(end);
}

bool drop_idle_scope_exits(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module) {
        /* All are found first, since an outer switch learns from the cases of an inner one. */
        struct list choices = {.arena = unit->arena};
        FOR_EACH_BLOCK(block, function) {
            LLVMValueRef choice = LLVMIsASwitchInst(LLVMGetBasicBlockTerminator(block));
            if (choice && has_idle_default(choice))
                list_push(&choices, choice);
        }
        for (LLVMValueRef choice; (choice = list_pop(&choices));)
            drop_default(unit, choice);
    }
    return true;
}
