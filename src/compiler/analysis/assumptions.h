/* Most tiles lie well inside their data: all their items pass a bounds check alike, and no index is
 * clamped or wraps. This moves each such comparison and guess that depends on ids and arguments alone to
 * the start of the function, before a CALL_COMMIT. Vectorized, the function tests them once and declines
 * the tile if one fails; past the commit it needs no masks or gathers for them. */
#pragma once
#include "compiler/unit/plan.h"

/* Returns whether anything is assumed. */
bool assumptions_hoist(struct unit *unit, LLVMValueRef function, const struct tile *tile);
