/* Bytes or shorts that are cut from words, and end as words again, need not be packed in between. Each stays
 * at the low end of its word, and the same operation runs on the other parts too, to no effect:
 *
 *     s = uadd.sat <8 x i8> (trunc a), (trunc b)         s = uadd.sat <32 x i8> (bitcast a), (bitcast b)
 *     zext s to <8 x i32>                           ->   lshr (shl (bitcast s), 24), 24
 *
 * It runs after LLVM's combiner, which is what narrows most such arithmetic.
 *
 * Precondition: none. Words are little-endian, and no operation here can trap or give poison. */
#include "compiler/codegen/passes.h"
#include "compiler/support/emit.h"

enum { WORD_BITS = 32, MAX_DEPTH = 8 };

static unsigned element_bits(LLVMValueRef value)
{
    return LLVMGetIntTypeWidth(ir_element_type(LLVMTypeOf(value)));
}

/* NULL unless the value calls one of these. */
static const char *intrinsic_of(LLVMValueRef value)
{
    static const char *const names[] = {"llvm.uadd.sat", "llvm.sadd.sat", "llvm.usub.sat", "llvm.ssub.sat",
                                        "llvm.umin",     "llvm.smin",     "llvm.umax",     "llvm.smax"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (ir_calls_prefix(value, names[i]))
            return names[i];
    return NULL;
}

static bool is_operation(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMAnd || opcode == LLVMOr ||
           opcode == LLVMXor || (opcode == LLVMMul && element_bits(value) == 16) || intrinsic_of(value);
}

static LLVMValueRef splat_of(LLVMValueRef value)
{
    LLVMValueRef first = LLVMIsAConstant(value) ? LLVMGetAggregateElement(value, 0) : NULL;
    return first && LLVMIsAConstantInt(first) &&
                   ir_integer(LLVMTypeOf(value), LLVMConstIntGetZExtValue(first)) == value
               ? first
               : NULL;
}

/* An operation with another user would have to be packed all the same. */
static bool comes_from_words(LLVMValueRef value, unsigned depth)
{
    if (LLVMIsATruncInst(value))
        return element_bits(LLVMGetOperand(value, 0)) == WORD_BITS;
    if (!LLVMIsAInstruction(value))
        return splat_of(value);
    return depth && is_operation(value) && ir_only_user(value) &&
           comes_from_words(LLVMGetOperand(value, 0), depth - 1) &&
           comes_from_words(LLVMGetOperand(value, 1), depth - 1);
}

/* Each operation is built where the old one stands, so that none moves into a loop. */
static LLVMValueRef build_spread(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type)
{
    if (splat_of(value))
        return ir_integer(type, LLVMConstIntGetZExtValue(splat_of(value)));
    if (LLVMIsATruncInst(value)) {
        LLVMPositionBuilderBefore(builder, value);
        return LLVMBuildBitCast(builder, LLVMGetOperand(value, 0), type, "");
    }
    LLVMValueRef operands[2];
    for (unsigned i = 0; i < 2; i++)
        operands[i] = build_spread(builder, LLVMGetOperand(value, i), type);
    LLVMPositionBuilderBefore(builder, value);
    return intrinsic_of(value)
               ? ir_build_intrinsic(builder, intrinsic_of(value), type, operands, 2)
               : LLVMBuildBinOp(builder, LLVMGetInstructionOpcode(value), operands[0], operands[1], "");
}

static bool is_candidate(LLVMValueRef instruction)
{
    if ((!LLVMIsAZExtInst(instruction) && !LLVMIsASExtInst(instruction)) ||
        !ir_is_vector(LLVMTypeOf(instruction)) || element_bits(instruction) != WORD_BITS)
        return false;
    LLVMValueRef narrow = LLVMGetOperand(instruction, 0);
    return (element_bits(narrow) == 8 || element_bits(narrow) == 16) && is_operation(narrow) &&
           comes_from_words(narrow, MAX_DEPTH);
}

static void rewrite(LLVMBuilderRef builder, LLVMValueRef extension)
{
    LLVMValueRef narrow = LLVMGetOperand(extension, 0);
    LLVMTypeRef words = LLVMTypeOf(extension);
    LLVMTypeRef parts = LLVMVectorType(ir_element_type(LLVMTypeOf(narrow)),
                                       ir_element_count(words) * WORD_BITS / element_bits(narrow));
    LLVMValueRef spread = build_spread(builder, narrow, parts);
    LLVMValueRef spare_bits = ir_integer(words, WORD_BITS - element_bits(narrow));
    LLVMPositionBuilderBefore(builder, extension);
    LLVMValueRef raised = LLVMBuildShl(builder, LLVMBuildBitCast(builder, spread, words, ""), spare_bits, "");
    ir_replace(extension, LLVMBuildBinOp(builder, LLVMIsASExtInst(extension) ? LLVMAShr : LLVMLShr, raised,
                                         spare_bits, ""));
}

bool compute_in_words(struct unit *unit)
{
    bool has_changed = false;
    FOR_EACH_FUNCTION(function, unit->module)
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(instruction, block)
                if (is_candidate(instruction)) {
                    rewrite(unit->builder, instruction);
                    has_changed = true;
                }
    return !has_changed || unit_run_passes(unit, "function(adce)");
}
