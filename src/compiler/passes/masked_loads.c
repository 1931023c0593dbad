/* With mask registers, the back end folds a masked load into a masked operation that uses it. It may later
 * split the two again, and then loads without the mask, which can fault past the end of a buffer.
 * A fence after the load costs no instruction and keeps them apart. It takes only floating-point values. */
#include "compiler/passes/passes.h"
#include "compiler/support/ir.h"

static void fence(struct unit *unit, LLVMValueRef load)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(load);
    if (LLVMGetVectorSize(type) == 1)
        return;
    unsigned size = (unsigned)LLVMStoreSizeOfType(unit->layout, type);
    LLVMTypeRef fenced = size % 4 == 0 ? LLVMVectorType(LLVMFloatTypeInContext(unit->context), size / 4)
                                       : LLVMVectorType(LLVMHalfTypeInContext(unit->context), size / 2);
    LLVMPositionBuilderBefore(builder, load);
    LLVMValueRef value = LLVMInstructionClone(load);
    LLVMInsertIntoBuilder(builder, value);
    bool is_pointers = ir_is_pointer(ir_element_type(type));
    if (is_pointers)
        value = LLVMBuildPtrToInt(
            builder, value, LLVMVectorType(LLVMInt64TypeInContext(unit->context), LLVMGetVectorSize(type)),
            "");
    LLVMValueRef floats = LLVMBuildBitCast(builder, value, fenced, "");
    floats = ir_build_intrinsic(builder, "llvm.arithmetic.fence", fenced, &floats, 1);
    value = LLVMBuildBitCast(builder, floats, LLVMTypeOf(value), "");
    ir_replace(load, is_pointers ? LLVMBuildIntToPtr(builder, value, type, "") : value);
}

bool fence_masked_loads(struct unit *unit)
{
    if (unit->request->target.isa != ISA_AVX512)
        return true;
    FOR_EACH_FUNCTION(function, unit->module)
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(instruction, block)
                if (ir_calls_prefix(instruction, "llvm.masked.load."))
                    fence(unit, instruction);
    return true;
}
