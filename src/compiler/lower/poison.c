/* Gives a value to all that C and LLVM leave undefined, so that no later pass can exploit it in one variant
 * and not in another.
 *
 * Needs:  nothing optimized yet.
 * Leaves: no promise of the producer's on any instruction or parameter, be it of wrapping, ranges, aliasing
 *         or finite values. Shifts and vector indices wrap round, and conversions saturate. What LLVM later
 *         states again, it has proved. No undefined operand, but in the vectors that are stored or built on,
 *         where separate_components reads it as "leave this component alone". */
#include "compiler/bridge/edit.h"
#include "compiler/lower/conversions.h"
#include "compiler/lower/passes.h"
#include <sys/param.h>

/* With `noalias`, LLVM would even drop a reload across a barrier. */
static const char *const promises[] = {"noalias",   "noundef",  "nonnull",         "range",
                                       "nofpclass", "returned", "dereferenceable", "dereferenceable_or_null"};

static void drop_parameter_promises(LLVMValueRef function_or_call, unsigned count,
                                    void (*drop)(LLVMValueRef, LLVMAttributeIndex, unsigned kind))
{
    for (size_t i = 0; i < COUNT_OF(promises); i++) {
        unsigned kind = ir_attribute_kind(promises[i]);
        for (unsigned index = LLVMAttributeReturnIndex; index <= count; index++)
            drop(function_or_call, index, kind);
    }
}

/* Takes an operand modulo `count`. */
static void wrap_operand(LLVMBuilderRef builder, LLVMValueRef instruction, unsigned index, unsigned count)
{
    LLVMValueRef operand = LLVMGetOperand(instruction, index);
    LLVMTypeRef type = LLVMTypeOf(operand);
    unsigned width = LLVMGetIntTypeWidth(ir_element_type(type));
    if (width < 32 && count >> width)
        return;
    LLVMSetOperand(instruction, index,
                   powerof2(count) ? LLVMBuildAnd(builder, operand, ir_integer(type, count - 1), "")
                                   : LLVMBuildURem(builder, operand, ir_integer(type, count), ""));
}

/* A vector of 3 is indexed as one of 4, whose last reads as 0 and cannot be written. */
static void define_subscript(LLVMBuilderRef builder, LLVMValueRef access)
{
    unsigned last = LLVMGetNumOperands(access) - 1;
    LLVMValueRef vector = LLVMGetOperand(access, 0);
    unsigned count = LLVMGetVectorSize(LLVMTypeOf(vector));
    wrap_operand(builder, access, last, count == 3 ? 4 : count);
    LLVMValueRef index = LLVMGetOperand(access, last);
    if (count != 3 || LLVMGetIntTypeWidth(LLVMTypeOf(index)) == 1)
        return;
    LLVMValueRef exists = LLVMBuildICmp(builder, LLVMIntNE, index, ir_integer(LLVMTypeOf(index), 3), "");
    LLVMValueRef otherwise = LLVMIsAInsertElementInst(access) ? vector : LLVMConstNull(LLVMTypeOf(access));
    if (LLVMIsNull(exists)) {
        ir_replace(access, otherwise);
    } else if (!LLVMIsAConstantInt(exists)) {
        LLVMValueRef copy = LLVMInstructionClone(access);
        LLVMInsertIntoBuilder(builder, copy);
        ir_replace(access, LLVMBuildSelect(builder, exists, copy, otherwise, ""));
    }
}

/* In `v.hi += 1` of a vector of 3, a shuffle that shortens v reads an undefined operand. Plain reads do not.
 */
static bool may_have_placeholders(LLVMValueRef instruction)
{
    if (LLVMIsAShuffleVectorInst(instruction))
        return LLVMGetNumMaskElements(instruction) >=
               LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    return LLVMIsAInsertElementInst(instruction) || LLVMIsAStoreInst(instruction);
}

static void define_operands(struct unit *unit, LLVMValueRef instruction)
{
    bool has_placeholders = may_have_placeholders(instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (LLVMIsAConstant(operand) && !(has_placeholders && ir_is_vector(LLVMTypeOf(operand))))
            LLVMSetOperand(instruction, i, without_gaps(unit, operand));
    }
}

static void define(struct unit *unit, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMPositionBuilderBefore(builder, instruction);
    define_operands(unit, instruction);
    if (is_conversion(instruction)) {
        conversion_define(builder, instruction);
        return;
    }
    if (!LLVMIsATerminatorInst(instruction)) {
        bridge_drop_facts(instruction);
        ir_set_metadata(instruction, "invariant.load", NULL);
    }
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        wrap_operand(builder, instruction, 1, LLVMGetIntTypeWidth(ir_element_type(LLVMTypeOf(instruction))));
        break;
    case LLVMExtractElement:
    case LLVMInsertElement:
        define_subscript(builder, instruction);
        break;
    case LLVMSIToFP:
    case LLVMUIToFP:
        conversion_keep_overflow(builder, instruction);
        break;
    case LLVMCall:
        drop_parameter_promises(instruction, LLVMGetNumArgOperands(instruction),
                                LLVMRemoveCallSiteEnumAttribute);
        break;
    default:
        break;
    }
}

bool remove_poison(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module) {
        if (!LLVMGetIntrinsicID(function))
            drop_parameter_promises(function, LLVMCountParams(function), LLVMRemoveEnumAttributeAtIndex);
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(instruction, block)
                define(unit, instruction);
    }
    return true;
}
