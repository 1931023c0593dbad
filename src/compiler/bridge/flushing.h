/* Constant folding as in the processor's flush-to-zero mode. */
#pragma once
#include <llvm-c/ExternC.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

/* While this is set, the thread's LLVM takes each subnormal result of floats or doubles to be zero. */
void bridge_flush_when_folding(bool flushes);

LLVM_C_EXTERN_C_END
