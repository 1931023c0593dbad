/* Works round two faults of LLVM 22's back end for AVX-512, by keeping each masked access apart from the
 * arithmetic beside it.
 *
 * - It folds a masked load into a masked operation that uses it. It may later split the two again, and then
 *   loads without the mask, which can fault past the end of a buffer.
 * - It folds a truncation into a masked store. If the mask then turns out to have one lane, it stores that
 *   lane's untruncated value, over the neighbours. tests/passes/llvm_masked_store.ll shows when this can go.
 *
 * Needs: to follow every pass that makes or changes a masked access. */
#include "compiler/codegen/passes.h"
#include "compiler/support/emit.h"
#include "compiler/vectorize/wide/lanes.h"

/* Further elements repeat the first ones: poison would spread to the byte that shares their half. */
static LLVMValueRef resize(struct unit *unit, LLVMValueRef vector, unsigned count)
{
    int sources[count];
    for (unsigned i = 0; i < count; i++)
        sources[i] = (int)i;
    return lanes_shuffle(unit->builder, vector, vector, sources, count);
}

/* A fence costs no instruction. It takes only floating-point values. */
static LLVMValueRef build_fence(struct unit *unit, LLVMValueRef value)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetVectorSize(type) == 1)
        return value;
    unsigned size = (unsigned)LLVMStoreSizeOfType(unit->layout, type);
    if (size % 2) /* LLVM's own vectorizers make vectors of any length */
        return resize(unit, build_fence(unit, resize(unit, value, size + 1)), size);
    LLVMTypeRef fenced = size % 4 == 0 ? LLVMVectorType(LLVMFloatTypeInContext(unit->context), size / 4)
                                       : LLVMVectorType(LLVMHalfTypeInContext(unit->context), size / 2);
    bool is_pointers = ir_is_pointer(ir_element_type(type));
    if (is_pointers)
        value = LLVMBuildPtrToInt(
            builder, value, LLVMVectorType(LLVMInt64TypeInContext(unit->context), LLVMGetVectorSize(type)),
            "");
    LLVMValueRef floats = LLVMBuildBitCast(builder, value, fenced, "");
    floats = ir_build_intrinsic(builder, "llvm.arithmetic.fence", fenced, &floats, 1);
    value = LLVMBuildBitCast(builder, floats, LLVMTypeOf(value), "");
    return is_pointers ? LLVMBuildIntToPtr(builder, value, type, "") : value;
}

static bool may_store_truncation(LLVMValueRef instruction)
{
    if (!ir_calls_prefix(instruction, "llvm.masked.store."))
        return false;
    LLVMTypeRef element = ir_element_type(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    return ir_is_integer(element) && LLVMGetIntTypeWidth(element) < 64;
}

static void fence(struct unit *unit, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(unit->builder, instruction);
    if (may_store_truncation(instruction)) {
        LLVMSetOperand(instruction, 0, build_fence(unit, LLVMGetOperand(instruction, 0)));
    } else if (ir_calls_prefix(instruction, "llvm.masked.load.")) {
        LLVMValueRef load = LLVMInstructionClone(instruction);
        LLVMInsertIntoBuilder(unit->builder, load);
        ir_replace(instruction, build_fence(unit, load));
    }
}

bool fence_masked_accesses(struct unit *unit)
{
    if (!unit_isa(unit)->misfolds_masked_accesses)
        return true;
    FOR_EACH_FUNCTION(function, unit->module)
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(instruction, block)
                fence(unit, instruction);
    return true;
}
