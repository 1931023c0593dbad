#pragma once
#include "compiler/analysis/shapes.h"

/* Records that items part at `branch`, and marks the joins and loops that this makes divergent. */
void divergence_add_branch(struct shapes *shapes, const struct node *branch);
