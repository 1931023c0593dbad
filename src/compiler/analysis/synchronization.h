/* What `classify_synchronization` leaves in the code, for the passes that obey it. */
#pragma once
#include "compiler/unit/unit.h"

bool classify_synchronization(struct unit *unit);

/* A call before `position`, which LLVM can neither drop nor copy, nor move an access across. */
void build_marker(struct unit *unit, const char *name, LLVMValueRef position);

/* Gives `condition`, in a way that LLVM cannot see through. */
LLVMValueRef build_pinned_condition(struct unit *unit, LLVMValueRef condition);

/* Takes out what held the loops of sub-group functions in place. Nothing but the vectorizer may follow. */
void unpin_loops(struct unit *unit, LLVMValueRef function);
