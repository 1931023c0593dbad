#include "compiler/unit/flushing.h"

bool is_flushed_type(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(ir_element_type(type));
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

const char *flushing_operation(LLVMValueRef value)
{
    if (!is_flushed_type(LLVMTypeOf(value)))
        return NULL;
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMFAdd:
        return "fadd";
    case LLVMFSub:
        return "fsub";
    case LLVMFMul:
        return "fmul";
    case LLVMFDiv:
        return "fdiv";
    case LLVMFPTrunc:
        return is_flushed_type(LLVMTypeOf(LLVMGetOperand(value, 0))) ? "fptrunc" : NULL;
    default:
        return ir_calls_prefix(value, "llvm.fma.") ? "fma" : NULL;
    }
}
