#pragma once
#include "compiler/unit/unit.h"

/* For a region that both waits and calls sub-group functions. */
bool run_in_sweeps(struct unit *unit, LLVMValueRef function);
