/* The cost model. Every choice between ways that give the same result is made here, from the code and the
 * target's features. Choices among tiles compare the cycles that estimate.h expects of each. */
#pragma once
#include "compiler/analysis/shapes.h"
#include "compiler/unit/plan.h"

/* A row of lanes as wide as the target has them, or a single lane where the kernel allows no more. */
struct tile cost_choose_lanes(struct unit *unit);

/* How many lanes a vector has and how they lie, for the whole kernel. */
struct tile cost_choose_vector(struct unit *unit);

/* How many small groups a box would join, if that pays; else 1. */
unsigned cost_count_joined_groups(struct unit *unit);

/* For each work-item of the placed kernel, in the best of the ways to run a small box. */
double cost_box_cycles(struct unit *unit);

/* How many of those vectors a region runs at once, and how they lie; or one lane, where that is faster.
 * Notes in the code's `challengers` the tiling options that might prove better. */
struct tile cost_choose_tile(struct unit *unit, const struct region *region);

/* Whether a usual box has work-items for most lanes of this vector. */
bool cost_fills_lanes(const struct plan *plan, const struct tile *vector);

/* The loops to replace by a copy of their body for each trip. */
struct list cost_choose_full_unrolling(struct unit *unit, const struct flow *flow);

/* How many trips of a loop to run as one; 1 leaves it alone. */
unsigned cost_choose_row_unrolling(const struct shapes *shapes, const struct loop *loop);

/* Whether each loop that walks along rows is better vectorized along its own trips. */
bool cost_leaves_rows_to_items(const struct shapes *shapes);

enum { PREFETCH_ITEMS = 64 }; /* how far ahead to fetch for later tiles */

/* How many bytes ahead of a load to prefetch; 0 for none. */
int64_t cost_choose_prefetch_distance(const struct shapes *shapes, const struct loop *loop,
                                      LLVMValueRef load);

/* One access of each long run of memory that neighbouring tiles share out, if they are more than the hardware
 * follows; else none. */
struct list cost_find_untracked_streams(const struct shapes *shapes);

/* Whether these stores should pass by the caches. They get in the way of a kernel that mostly computes. */
bool cost_affords_streaming(struct unit *unit, const struct list *stores);

/* Whether to set up a cache for atomics that may wait. Only a trial can tell whether it is hit. */
bool cost_affords_atomic_cache(struct unit *unit);
