/* Gives accesses one form, from which the vectorizer reads off roots, strides and neighbours:
 *
 *     getelementptr i8, (getelementptr UNIT, OBJECT, i32 INDEX), i64 CONSTANT
 *
 * An access stays inside its object. So where the object is known to be smaller than 2 GiB, the offset
 * can be computed modulo 2^32, where any sum may be regrouped and no extension can wrap. */
#pragma once
#include "compiler/analysis/flow.h"

/* An index stays in range when a constant this large, or a tile's span, is taken from it. */
enum { ADDRESS_SLACK = 1 << 25 };

/* Rewrites the accesses to small objects. Afterwards no other address has an index of fewer than 64 bits.
 * Leaves dead code behind. */
void addresses_rewrite(struct unit *unit, LLVMValueRef function);

/* Strips the constant offsets from a pointer. */
LLVMValueRef address_split(LLVMValueRef pointer, int64_t *offset);
