/* Keeps integer division from trapping. OpenCL gives x / 0 and INT_MIN / -1 some value.
 *
 *     x / d     becomes     d == -1 ? -x : x / (d == 0 || d == -1 ? 1 : d)
 *
 * The new divisor depends on the old alone: it is as uniform, and folds if that becomes a constant.
 *
 * Needs: nothing optimized yet, since LLVM assumes that a division does not trap.
 * Leaves: no division or remainder that can trap. */
#include "compiler/lower/passes.h"

static bool is_safe_constant(LLVMValueRef divisor, bool is_signed)
{
    if (!LLVMIsAConstant(divisor))
        return false;
    LLVMTypeRef type = LLVMTypeOf(divisor);
    for (unsigned i = 0; i < ir_element_count(type); i++) {
        LLVMValueRef element = ir_is_vector(type) ? LLVMGetAggregateElement(divisor, i) : divisor;
        if (!LLVMIsAConstantInt(element) || LLVMIsNull(element) ||
            (is_signed && element == LLVMConstAllOnes(LLVMTypeOf(element))))
            return false;
    }
    return true;
}

static void guard(LLVMBuilderRef builder, LLVMValueRef division, bool is_signed)
{
    LLVMTypeRef type = LLVMTypeOf(division);
    LLVMValueRef minus_one = LLVMConstAllOnes(type);
    LLVMValueRef one = LLVMConstNeg(minus_one);
    LLVMPositionBuilderBefore(builder, division);
    LLVMValueRef dividend = LLVMGetOperand(division, 0);
    LLVMValueRef divisor = LLVMBuildFreeze(builder, LLVMGetOperand(division, 1), "");
    if (!is_signed) {
        LLVMSetOperand(division, 1,
                       ir_build_intrinsic(builder, "llvm.umax", type, (LLVMValueRef[]){divisor, one}, 2));
        return;
    }
    LLVMValueRef may_trap =
        LLVMBuildICmp(builder, LLVMIntULE, LLVMBuildAdd(builder, divisor, one, ""), one, "");
    LLVMValueRef safe = LLVMBuildSelect(builder, may_trap, one, divisor, "");
    if (LLVMGetInstructionOpcode(division) == LLVMSRem) {
        LLVMSetOperand(division, 1, safe);
        return;
    }
    LLVMValueRef negates = LLVMBuildICmp(builder, LLVMIntEQ, divisor, minus_one, "");
    ir_replace(division, LLVMBuildSelect(builder, negates, LLVMBuildNeg(builder, dividend, ""),
                                         LLVMBuildSDiv(builder, dividend, safe, ""), ""));
}

bool guard_division(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module)
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(instruction, block) {
                LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
                bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
                if (ir_is_division(instruction) &&
                    !is_safe_constant(LLVMGetOperand(instruction, 1), is_signed))
                    guard(unit->builder, instruction, is_signed);
            }
    return true;
}
