/* What the passes share about a kernel that runs with subnormal results flushed: see lower/flushing.c. */
#pragma once
#include "compiler/support/ir.h"

/* Its operand, or zero if that is subnormal. It costs nothing after an operation that flushes anyway. */
#define FLUSH_INTRINSIC "llvm.canonicalize"

static inline bool is_flush(LLVMValueRef value)
{
    return ir_calls_prefix(value, FLUSH_INTRINSIC);
}

/* A float or a double, or a vector of them. */
bool is_flushed_type(LLVMTypeRef type);

/* LLVM's name for the operation, such as "fmul", if `value` is one that the mode affects; else NULL. */
const char *flushing_operation(LLVMValueRef value);
