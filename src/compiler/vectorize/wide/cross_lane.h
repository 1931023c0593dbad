/* Operations among the lanes of one vector: the __weft_vector_* primitives behind sub-groups. */
#pragma once
#include "abi/vector_operation.h"
#include "compiler/vectorize/wide/widener.h"

void widen_cross_lane(struct widener *widener, LLVMValueRef call);

LLVMValueRef lanes_combine(LLVMBuilderRef builder, enum vector_operation operation, LLVMValueRef a,
                           LLVMValueRef b);

/* Gives each lane the fold of all. */
LLVMValueRef lanes_reduce(LLVMBuilderRef builder, enum vector_operation operation, LLVMValueRef vector);

/* Gives each lane the fold of the lanes before it. `identity` is a vector. */
LLVMValueRef lanes_scan(LLVMBuilderRef builder, enum vector_operation operation, LLVMValueRef vector,
                        LLVMValueRef identity);
