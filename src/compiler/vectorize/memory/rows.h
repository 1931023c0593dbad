/* Moves one vector's rows between memory and columns. Each lane has a row of `length` elements; column c
 * is the vector of every row's element c. Inactive lanes change no memory of the program's. */
#pragma once
#include "compiler/analysis/bundles.h"
#include "compiler/vectorize/wide/widener.h"

struct rows {
    LLVMValueRef original; /* the access that this stands for */
    bool is_store;
    bool is_padded;   /* a load may read a little past its row */
    bool may_rewrite; /* a store may write back what it finds in any lane's row, and a vector's length past it
                       */
    LLVMTypeRef element;
    unsigned length;
    LLVMValueRef mask;
    /* Either a pointer and a constant offset for each lane, or a vector of pointers and no offsets. */
    LLVMValueRef pointer;
    const int64_t *offsets;
};

/* Whether one instruction can load or store the active lanes' elements of this size from one place. */
bool rows_have_masked_access(const struct unit *unit, uint64_t element_size);

/* `columns` has room for MAX_ROW_LENGTH, and a store overwrites it. */
void rows_move(struct widener *widener, const struct rows *rows, LLVMValueRef *columns);
