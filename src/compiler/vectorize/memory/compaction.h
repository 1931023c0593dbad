/* A masked scatter often writes its active lanes side by side, as in `if (keep) out[next++] = value`. Where a
 * test at run time finds that, the lanes are pushed together and stored at once.
 *
 * Precondition of `compaction`: the active lanes index one root, by whole elements, and the test finds
 * their indices consecutive. Otherwise the scatter runs. */
#pragma once
#include "compiler/vectorize/memory/rows.h"

bool compaction_is_worth_trying(const struct widener *widener, const struct rows *rows);

/* Stores one vector's column in that way if it can, and else as a scatter. */
void compaction_store(struct widener *widener, const struct rows *rows, LLVMValueRef *columns);
