/* No instruction set divides integers by lanes, so this goes by way of floating point. */
#pragma once
#include "compiler/vectorize/wide/widener.h"

/* Whether an instruction is a division or remainder that the back end would do lane by lane. */
bool division_needs_help(const struct unit *unit, LLVMValueRef instruction);

/* For one vector. No lane of `divisor` may be one that traps. */
LLVMValueRef division_build(struct widener *widener, LLVMOpcode opcode, LLVMValueRef dividend,
                            LLVMValueRef divisor);
