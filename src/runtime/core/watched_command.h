/* While the API is checked or the process is profiled, each command runs inside another, which tells the
 * watchers about it. So running a command needs no hook. Where memory is short, a command goes unwatched. */
#pragma once
#include "runtime/core/event.h"
#include "runtime/watch/watch.h"

/* For an event that has just been made, and has no place yet. */
void watch_enqueue(cl_event event, cl_uint wait_count, const cl_event *wait_list, bool is_blocking);

/* These give the command to enqueue in place of a map or an unmap, which may be NULL. `handle` is the memory
 * object, or NULL. */
struct command *watch_map(struct command *command, const void *handle, struct region region,
                          cl_map_flags flags);
struct command *watch_unmap(struct command *command, const void *handle, const void *owner,
                            const void *pointer);

/* Prepares and runs a command, and records the time of each. */
cl_int run_profiled(struct command *command, struct execution *execution);

/* The host has seen that the event has finished. */
static inline void watch_finished(cl_event event)
{
    if (IS_WATCHED(checks_api))
        order_learn(event->operation);
}
