/* Private arrays, once each work-item has a copy. */
#pragma once
#include "compiler/unit/plan.h"

/* Whether a call clears a whole array where all work-items of a tile are sure to be. One call can then clear
 * all their copies, however they are interleaved. */
bool clears_for_tile(const struct unit *unit, LLVMValueRef call);
