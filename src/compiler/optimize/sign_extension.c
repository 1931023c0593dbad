/* SPIR-V often comes from an optimizer, which writes an `int` index as shifts of a 64-bit id. This
 * restores the form that source has, in which the index is seen to be linear.
 *
 *     ((id << 32) + (c << 32)) >> 30     becomes     sext(trunc(id) + c) << 2
 *
 * The same goes for a 32-bit counter that it has carried round a loop in 64 bits.
 *
 * Precondition: the low 32 bits of what is shifted are plainly zero, and the shift is by 32 at most. A
 * counter's only use clears its high 32 bits. */
#include "compiler/bridge/module.h"
#include "compiler/optimize/passes.h"

enum { HALF = 32, MAX_DEPTH = 3 };

static bool is_high_constant(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && (uint32_t)bridge_constant_bits(value) == 0;
}

/* The upper half of `value`, or NULL unless the lower is plainly zero. */
static LLVMValueRef upper_half(struct unit *unit, LLVMValueRef value, unsigned depth)
{
    LLVMTypeRef half = LLVMInt32TypeInContext(unit->context);
    if (is_high_constant(value))
        return LLVMConstInt(half, bridge_constant_bits(value) >> HALF, false);
    LLVMOpcode opcode = LLVMIsABinaryOperator(value) ? LLVMGetInstructionOpcode(value) : 0;
    if (opcode == LLVMShl && LLVMGetOperand(value, 1) == LLVMConstInt(LLVMTypeOf(value), HALF, false))
        return LLVMBuildTrunc(unit->builder, LLVMGetOperand(value, 0), half, "");
    if ((opcode != LLVMAdd && opcode != LLVMSub) || depth == MAX_DEPTH)
        return NULL;
    LLVMValueRef left = upper_half(unit, LLVMGetOperand(value, 0), depth + 1);
    LLVMValueRef right = left ? upper_half(unit, LLVMGetOperand(value, 1), depth + 1) : NULL;
    return right ? LLVMBuildBinOp(unit->builder, opcode, left, right, "") : NULL;
}

static void restore(struct unit *unit, LLVMValueRef shift)
{
    LLVMTypeRef type = LLVMTypeOf(shift);
    LLVMValueRef amount = LLVMIsAConstantInt(LLVMGetOperand(shift, 1));
    if (type != LLVMInt64TypeInContext(unit->context) || !amount || bridge_constant_bits(amount) > HALF)
        return;
    LLVMPositionBuilderBefore(unit->builder, shift);
    LLVMValueRef index = upper_half(unit, LLVMGetOperand(shift, 0), 0);
    if (index)
        ir_replace(shift, LLVMBuildShl(unit->builder, LLVMBuildSExt(unit->builder, index, type, ""),
                                       LLVMConstInt(type, HALF - bridge_constant_bits(amount), false), ""));
}

static bool keeps_lower_half(LLVMValueRef value)
{
    return LLVMIsABinaryOperator(value) && LLVMGetInstructionOpcode(value) == LLVMAnd &&
           LLVMGetOperand(value, 1) == LLVMConstInt(LLVMTypeOf(value), UINT32_MAX, false);
}

static bool is_widened_counter(struct unit *unit, LLVMValueRef phi)
{
    LLVMValueRef user = ir_only_user(phi);
    return LLVMTypeOf(phi) == LLVMInt64TypeInContext(unit->context) && LLVMCountIncoming(phi) == 2 &&
           LLVMGetIncomingBlock(phi, 0) != LLVMGetIncomingBlock(phi, 1) && user && keeps_lower_half(user);
}

/* Sums are redone in 32 bits. Truncating each incoming value would only make LLVM widen the counter again. */
static LLVMValueRef lower_half(struct unit *unit, LLVMValueRef value, unsigned depth)
{
    LLVMOpcode opcode = LLVMIsABinaryOperator(value) ? LLVMGetInstructionOpcode(value) : 0;
    if ((opcode != LLVMAdd && opcode != LLVMSub) || depth == MAX_DEPTH)
        return LLVMBuildTrunc(unit->builder, value, LLVMInt32TypeInContext(unit->context), "");
    LLVMValueRef left = lower_half(unit, LLVMGetOperand(value, 0), depth + 1);
    return LLVMBuildBinOp(unit->builder, opcode, left, lower_half(unit, LLVMGetOperand(value, 1), depth + 1),
                          "");
}

static void narrow_counter(struct unit *unit, LLVMValueRef phi)
{
    LLVMValueRef mask = LLVMGetUser(LLVMGetFirstUse(phi));
    LLVMPositionBuilderBefore(unit->builder, phi);
    LLVMValueRef narrow = LLVMBuildPhi(unit->builder, LLVMInt32TypeInContext(unit->context), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMPositionBuilderBefore(unit->builder, LLVMGetBasicBlockTerminator(from));
        LLVMValueRef half = lower_half(unit, LLVMGetIncomingValue(phi, i), 0);
        LLVMAddIncoming(narrow, &half, &from, 1);
    }
    LLVMPositionBuilderBefore(unit->builder, mask);
    ir_replace(mask, LLVMBuildZExt(unit->builder, narrow, LLVMTypeOf(phi), ""));
}

bool restore_sign_extensions(struct unit *unit)
{
    FOR_EACH_BLOCK(block, unit->kernel)
        FOR_EACH_PHI(phi, block)
            if (is_widened_counter(unit, phi))
                narrow_counter(unit, phi);
    FOR_EACH_BLOCK(block, unit->kernel)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (LLVMGetInstructionOpcode(instruction) == LLVMAShr)
                restore(unit, instruction);
    return true;
}
