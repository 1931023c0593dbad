/* Waiting for commands. The waiter runs what its wait depends on, and nothing else: another command might be
 * a kernel that is itself waiting for this thread. */
#pragma once
#include "runtime/event.h"

/* Returns the event's final status. */
cl_int wait_for_event(cl_event event);

/* Returns CL_COMPLETE, or the status of one that failed. */
cl_int wait_for_events(cl_uint count, const cl_event *events);

/* Waits for the commands that are in the queue now. */
void wait_for_queue(cl_command_queue queue);
