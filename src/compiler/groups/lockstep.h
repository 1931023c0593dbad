/* The barriers that `lockstep` implies, in a region whose work-items may wait for each other. */
#pragma once
#include "compiler/unit/unit.h"

/* Leaves only a fence of each that may come before the release of a lock, whose holder must not be held up.
 * Needs the marks for turns. */
void let_lock_holders_pass(struct unit *unit, LLVMValueRef function);
