/* Regions that are not vectorized across work-items. */
#pragma once
#include "compiler/unit/unit.h"

/* For a region whose work-items run one at a time: lets LLVM vectorize each one's own loops and short
 * vectors, as in code that was written for a CPU. */
bool vectorize_within_item(struct unit *unit, LLVMValueRef function);
