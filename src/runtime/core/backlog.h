/* The queues that may have commands ready, where workers look for them.
 *
 * A queue in steady use stays listed, so enqueueing does not take the backlog's lock. */
#pragma once
#include "runtime/core/schedule.h"

/* Both are called without the schedule's lock. */
void backlog_add(struct schedule *schedule);
void backlog_remove(struct schedule *schedule);
