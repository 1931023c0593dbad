#pragma once
#include "compiler/analysis/shape_algebra.h"

/* The shape of an instruction other than a phi, from those of its operands. */
struct shape shape_derive(const struct shapes *shapes, LLVMValueRef instruction);

/* Like `shape_of`, with the low bits that LLVM knows of a uniform integer. */
struct shape shape_with_bits(const struct shapes *shapes, LLVMValueRef value);

/* Of a minimum, a maximum or a choice with one uniform side: the other side, if that has offsets. Else NULL.
 */
LLVMValueRef shape_clamped_operand(const struct shapes *shapes, LLVMValueRef instruction);
