/* Waiting for commands. The waiter runs what its wait depends on, and nothing else: another command might be
 * a kernel that is itself waiting for this thread. It never runs the application's code. */
#pragma once
#include "runtime/core/event.h"

/* Returns the event's final status. */
cl_int wait_for_event(cl_event event);

/* Returns CL_COMPLETE, or the status of one that failed. Also takes their faults. */
cl_int wait_for_events(cl_uint count, const cl_event *events, cl_int *fault);

/* Waits for the commands that are in the queue now. Returns the status of a fault that had not been reported
 * when the wait began, or CL_SUCCESS. If `takes_fault`, the caller is to report it. */
cl_int wait_for_queue(cl_command_queue queue, bool takes_fault);
