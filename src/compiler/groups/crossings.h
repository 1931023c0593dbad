/* Finds the values that cross barriers, and how each gets across. */
#pragma once
#include "compiler/analysis/shapes.h"
#include "compiler/unit/plan.h"

struct crossing {
    LLVMValueRef value;
    struct storage *storage; /* NULL if the value is computed again */
};

/* A block that follows a barrier, or the kernel's first. */
struct start {
    struct node *node;
    struct region *region;
    struct list live; /* of struct crossing: those needed from here on, each after its operands */
};

struct crossings {
    struct map starts;   /* block -> struct start */
    struct map by_value; /* value -> struct crossing */
};

/* Fills in `by_value` and each start's `live`. The shapes are those of a whole group. */
void crossings_find(const struct shapes *shapes, struct crossings *crossings);

/* Rewrites each counter of a loop with barriers as its first value plus a counter from 0. The new one
 * is usually shared by the group, and the sum can then be computed again with its stride intact. */
void crossings_rebase_counters(struct unit *unit, const struct flow *flow, const struct crossings *crossings);
