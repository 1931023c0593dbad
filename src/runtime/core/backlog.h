/* The queues that may have commands ready, where workers look for them.
 *
 * A queue in steady use stays listed, so enqueueing does not take the backlog's lock. */
#pragma once
#include "runtime/core/schedule.h"

/* All are called without the schedule's lock. These two begin and end a schedule's life. */
void backlog_register(struct schedule *schedule);
void backlog_unregister(struct schedule *schedule);

void backlog_add(struct schedule *schedule);
