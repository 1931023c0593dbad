/* The cost model: every choice between ways that give the same result is made here, from the code and
 * the target's features. */
#pragma once
#include "compiler/groups/plan.h"

/* How many lanes a vector has and how they lie, for the whole kernel. */
struct tile cost_choose_vector(struct unit *unit);

/* How many of those vectors a region runs at once, and how they lie. */
struct tile cost_choose_tile(struct unit *unit, const struct region *region);
