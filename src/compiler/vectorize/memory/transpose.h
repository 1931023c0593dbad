/* `count` vectors, a power of two, hold a matrix with one row of `count` elements for each lane. These turn
 * it in place from rows into columns, and back. */
#pragma once
#include "compiler/vectorize/wide/widener.h"

void transpose_to_columns(struct widener *widener, LLVMValueRef *vectors, unsigned count);

/* Costs nothing if the columns are just what `transpose_to_columns` gave. */
void transpose_to_rows(struct widener *widener, LLVMValueRef *vectors, unsigned count);
