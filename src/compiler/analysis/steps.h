/* How values move from one trip of a loop to the next. LLVM's scalar evolution gives up at each extension of
 * a sum that may wrap. Here such a sum counts as moving on, as it does for 2^32 bytes. */
#pragma once
#include "compiler/analysis/flow.h"

/* By how much an integer, or by how many bytes a pointer, moves with each trip. False if that is no known
 * constant. The steps of an interleaved array are those of one work-item that runs alone. */
bool step_find(const struct flow *flow, const struct loop *loop, LLVMValueRef value, int64_t *step);

/* The same, or else 0. */
int64_t step_of_address(const struct flow *flow, const struct loop *loop, LLVMValueRef pointer);
