/* CALL_ALL_INSIDE: one answer for the whole tile, so that a checked access needs no mask where all is well.
 */
#pragma once
#include "compiler/vectorize/wide/widener.h"

void widen_all_inside(struct widener *widener, LLVMValueRef call);

/* What the call means for one work-item, at the builder. The operands may be vectors. */
LLVMValueRef build_is_inside(LLVMBuilderRef builder, LLVMValueRef offset, LLVMValueRef limit,
                             LLVMValueRef low_bits);
