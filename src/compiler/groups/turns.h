/* Forward progress. A tile that goes round a waiting loop now and then gives up its turn, and the region's
 * tiles are run in rounds until none waits. */
#pragma once
#include "compiler/unit/plan.h"

/* Lets the edge function return at each CALL_GIVE_TURN, and go on from there in the next round. What it needs
 * then moves to per-item storage. */
void turns_make_resumable(struct unit *unit, struct region *region);
