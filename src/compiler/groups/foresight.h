#pragma once
#include "compiler/analysis/flow.h"

/* `is_at` has, for each node, NULL or whether the work-item stands at its start. Returns, for each node, NULL
 * or whether it may come there from further back. In a loop, that is within its present or first trip.
 *
 * The code goes where the builder stands, and uses values that do not dominate it. */
LLVMValueRef *build_may_come(struct unit *unit, const struct flow *flow, const LLVMValueRef *is_at);
