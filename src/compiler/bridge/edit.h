/* The edits to IR that the LLVM-C API lacks. */
#pragma once
#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

LLVMValueRef bridge_build_intrinsic(LLVMBuilderRef builder, unsigned id, LLVMTypeRef result,
                                    LLVMValueRef *arguments, unsigned count);

LLVM_C_EXTERN_C_END
