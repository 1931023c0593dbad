/* Conversions from floating point to integers. Out of range they saturate, and a NaN gives 0. Those to fewer
 * than 32 bits go through `int`, and then wrap. */
#pragma once
#include "compiler/support/emit.h"

/* Works round LLVM 22, which takes a conversion from an integer to `half` for exact if it has few significant
 * bits, and then loses its overflow. tests/passes/llvm_half.ll shows when this can go. */
void conversion_keep_overflow(LLVMBuilderRef builder, LLVMValueRef to_real);

bool is_conversion(LLVMValueRef instruction);
bool is_signed_conversion(LLVMValueRef conversion);

/* Rewrites one, at the builder, with LLVM's saturating intrinsics, which no folding makes poison. */
void conversion_define(LLVMBuilderRef builder, LLVMValueRef conversion);
