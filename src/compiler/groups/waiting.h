#pragma once
#include "compiler/groups/plan.h"
#include "compiler/vectorize/flow.h"

/* A loop that ends on the result of an atomic operation, repeated unchanged, waits for another work-item.
 * In the same vector that one would never get its turn. Polling is safe where vectors stay in one group,
 * whose work-items have barriers to wait at. */
bool waits_for_others(const struct plan *plan, const struct flow *flow, LLVMValueRef instruction);
