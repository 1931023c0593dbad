/* A queue's account of the faults of fault.h: which its commands come after, and which a wait has reported.
 */
#pragma once
#include "runtime/core/event.h"

/* The unreported failures that a running command comes after. */
struct fault faults_before(cl_event event);

/* The status of a command that failed by itself and that a finished event is or comes after, or CL_SUCCESS.
 * The caller is to report it. */
cl_int faults_take(cl_event event);

/* ---- These are called with the schedule's lock held. ---- */

void faults_inherit(cl_event dependent, cl_event source);

/* A barrier that has finished leaves its faults to the commands that are enqueued later. */
void faults_keep_from_barrier(cl_event barrier);
void faults_inherit_from_barriers(cl_event event);

/* Fixes the fault of a command that has run. `status` is the command's own. */
void faults_settle(cl_event event, cl_int status);

/* Marks all of the queue's as reported. */
void faults_take_all(struct schedule *schedule);
