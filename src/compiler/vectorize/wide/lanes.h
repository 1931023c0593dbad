/* Builds the vector operations that do not depend on any analysis: shuffles, and tests of masks. */
#pragma once
#include "compiler/support/emit.h"

enum { ANY_LANE = -1 };

LLVMValueRef lanes_constant(LLVMTypeRef element, const int64_t *values, unsigned count);
LLVMValueRef lanes_splat(LLVMBuilderRef builder, LLVMValueRef scalar, unsigned count);
LLVMValueRef lanes_extract(LLVMBuilderRef builder, LLVMValueRef vector, unsigned lane);
LLVMValueRef lanes_insert(LLVMBuilderRef builder, LLVMValueRef vector, LLVMValueRef scalar, unsigned lane);

/* `second` may be NULL. Its lanes are numbered after those of `first`. */
LLVMValueRef lanes_shuffle(LLVMBuilderRef builder, LLVMValueRef first, LLVMValueRef second,
                           const int *sources, unsigned count);

/* `count` lanes from `first` on; those past the vector's end are poison. */
LLVMValueRef lanes_slice(LLVMBuilderRef builder, LLVMValueRef vector, unsigned first, unsigned count);

/* Joins a power of two of equal vectors. */
LLVMValueRef lanes_concatenate(LLVMBuilderRef builder, const LLVMValueRef *vectors, unsigned count);

bool mask_is_full(LLVMValueRef mask);
bool masks_are_full(const LLVMValueRef *masks, unsigned count);

/* The active lanes in which `condition` holds. It may be poison in the others. */
LLVMValueRef mask_where(LLVMBuilderRef builder, LLVMValueRef mask, LLVMValueRef condition);

/* An integer with a bit for each lane. */
LLVMValueRef mask_bits(LLVMBuilderRef builder, LLVMValueRef mask);
LLVMValueRef mask_count(LLVMBuilderRef builder, LLVMValueRef mask);     /* of its lanes that are set */
LLVMValueRef mask_last_lane(LLVMBuilderRef builder, LLVMValueRef mask); /* poison if none is set */
LLVMValueRef masks_any(LLVMBuilderRef builder, const LLVMValueRef *masks, unsigned count);
LLVMValueRef masks_all(LLVMBuilderRef builder, const LLVMValueRef *masks, unsigned count);
