/* Forward progress. A tile that waits in a loop for other work-items of its group gives up its turn at
 * each trip, and the region's tiles are run in rounds until none waits. */
#pragma once
#include "compiler/unit/plan.h"

/* Marks the waiting loops of the region's scalar function, and returns whether it has any. */
bool turns_mark_waits(struct unit *unit, struct region *region);

/* Lets the edge function return at each mark, and go on from there in the next round. Its values move to
 * per-item storage. */
bool turns_make_resumable(struct unit *unit, struct region *region);
