/* Loads and stores a vector whose elements lie at known distances from one pointer. The elements are
 * covered with as few windows of consecutive memory as will do, each one access and a shuffle. */
#pragma once
#include "compiler/vectorize/wide/widener.h"

struct scattering {
    LLVMValueRef pointer;
    LLVMTypeRef element;
    LLVMValueRef original; /* the access that this stands for */
    LLVMValueRef mask;
    int64_t first, end;         /* the bytes that the vector's lanes span together */
    int64_t offsets[MAX_LANES]; /* of each element, in bytes */
    int owners[MAX_LANES];      /* the lane of `mask` that wants each element; ANY_LANE if none does */
    bool may_rewrite;           /* as in `struct rows` */
};

LLVMValueRef windows_load(struct widener *widener, const struct scattering *scattering);

/* Under a mask that is not full, no two elements may share an offset. */
void windows_store(struct widener *widener, const struct scattering *scattering, LLVMValueRef vector);

unsigned windows_count(const struct widener *widener, const struct scattering *scattering);
