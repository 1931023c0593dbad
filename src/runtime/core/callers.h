/* The spare threads that run a queue's commands where these call the application, as native kernels do.
 * Both functions are called with the schedule's lock. */
#pragma once
#include "runtime/core/schedule.h"

/* Sees to it that a thread comes for the ready calls. If none can, they become ordinary commands, which fail.
 * Returns whether a thread was lacking. */
bool callers_start(struct schedule *schedule);

/* A worker may not call callbacks, so a lone command that has some is answered sooner by a spare thread.
 * Returns whether one was started for it. */
bool callers_start_for_callbacks(struct schedule *schedule);
