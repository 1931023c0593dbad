/* GPU code often computes with a variable that only some work-items have set, and discards the result. LLVM
 * would take the way on which it is not set for unreachable, and drop the guard around the store.
 *
 * So each private variable starts at zero, which costs nothing once it is in a register. An array may stay in
 * memory, so it is not cleared. Instead its unset elements become zero wherever LLVM has found them. */
#include "compiler/passes/passes.h"

static bool holds_array(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return LLVMGetTypeKind(type) == LLVMArrayTypeKind;
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
        if (holds_array(LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return false;
}

/* The variable whose life an instruction starts, or NULL. */
static LLVMValueRef started_variable(LLVMValueRef instruction)
{
    return LLVMIsAAllocaInst(
        ir_calls_prefix(instruction, "llvm.lifetime.start") ? LLVMGetOperand(instruction, 0) : instruction);
}

/* Allocas stay together, so their stores follow the last of a run. */
static void clear_in_block(LLVMBuilderRef builder, LLVMBasicBlockRef block)
{
    LLVMValueRef place = NULL;
    for (LLVMValueRef instruction = LLVMGetLastInstruction(block); instruction;
         instruction = LLVMGetPreviousInstruction(instruction)) {
        LLVMValueRef variable = started_variable(instruction);
        if (variable && !holds_array(LLVMGetAllocatedType(variable))) {
            LLVMPositionBuilderBefore(builder, place);
            LLVMSetAlignment(LLVMBuildStore(builder, LLVMConstNull(LLVMGetAllocatedType(variable)), variable),
                             LLVMGetAlignment(variable));
        }
        if (!LLVMIsAAllocaInst(instruction))
            place = instruction;
    }
}

bool clear_variables(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module)
        FOR_EACH_BLOCK(block, function)
            clear_in_block(unit->builder, block);
    return true;
}

/* Vectors and structs are built up from an undefined one. */
static bool is_placeholder(LLVMValueRef instruction, int operand)
{
    return LLVMIsAShuffleVectorInst(instruction) ||
           (operand == 0 && (LLVMIsAInsertElementInst(instruction) || LLVMIsAInsertValueInst(instruction)));
}

bool define_unset_values(struct unit *unit)
{
    FOR_EACH_BLOCK(block, unit->kernel)
        FOR_EACH_INSTRUCTION(instruction, block)
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
                LLVMValueRef operand = LLVMGetOperand(instruction, i);
                if (LLVMIsUndef(operand) && !is_placeholder(instruction, i))
                    LLVMSetOperand(instruction, i, LLVMConstNull(LLVMTypeOf(operand)));
            }
    return true;
}
