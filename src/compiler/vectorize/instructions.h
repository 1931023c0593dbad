#pragma once
#include "compiler/vectorize/wide/widener.h"

/* Emits what an instruction, other than a phi or a branch, does for the active items. */
void widen_instruction(struct widener *widener, LLVMValueRef instruction);

/* Whether an instruction works on scalars, and widens into the same operation on each lane. */
bool is_elementwise(LLVMValueRef instruction);

/* Whether the wide form of a call takes one value of an argument for all lanes, such as a look-up's table. */
bool is_shared_argument(LLVMValueRef call, unsigned index);
