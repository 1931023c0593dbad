#pragma once
#include "compiler/analysis/bundles.h"
#include "compiler/vectorize/wide/widener.h"

/* Emits a load's or store's whole bundle if it is the anchor. */
void widen_access(struct widener *widener, LLVMValueRef access);

/* Fetches each cache line that the tile names, if their places are regular. */
void widen_prefetch(struct widener *widener, LLVMValueRef call);

/* For each vector of the tile, the columns of a bundle's rows. */
struct columns {
    LLVMValueRef at[MAX_VECTORS][MAX_ROW_LENGTH];
};

void bundle_move(struct widener *widener, const struct bundle *bundle, bool is_store, LLVMTypeRef element,
                 struct columns *columns);
