/* A bundle is the loads, or the stores, by which each item touches one short row of memory: the parts
 * of a float4, the fields of a struct, the steps of an unrolled loop. Done together, they are a few wide
 * accesses and a transpose rather than a gather each. */
#pragma once
#include "compiler/vectorize/shapes.h"

enum { MAX_ROW_LENGTH = 16 };

struct bundle {
    LLVMValueRef anchor;  /* where the work is done: the first load or the last store */
    LLVMValueRef pointer; /* the row starts `offset` bytes after this */
    int64_t offset;
    unsigned element_size, length;
    LLVMValueRef members[MAX_ROW_LENGTH]; /* NULL in a gap, which only loads have */
};

/* Maps each load and store of the block that has a vector form to its bundle, perhaps of one. */
void bundles_find(const struct shapes *shapes, LLVMBasicBlockRef block, struct map *bundles);
