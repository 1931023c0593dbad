/* What the passes share about a kernel that runs with subnormal results flushed: see lower/flushing.c. */
#pragma once
#include "compiler/support/ir.h"

/* A float or a double, or a vector of them. */
bool is_flushed_type(LLVMTypeRef type);

/* LLVM's name for the operation, such as "fmul", if `value` is one that the mode affects; else NULL. */
const char *flushing_operation(LLVMValueRef value);
