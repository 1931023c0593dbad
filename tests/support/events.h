/* What tests of ordering need: gates, host functions as commands, and waiting for another thread. */
#pragma once
#include "support/support.h"
#include <stdatomic.h>

cl_event make_user_event(void);
cl_int status_of(cl_event event);

/* Enqueues function(data) as a native kernel, after `after` unless that is NULL. */
cl_event enqueue_call(cl_command_queue on, void (*function)(void *), void *data, cl_event after);

/* A function for enqueue_call: adds 1 to an atomic_int. */
void count_call(void *counter);

/* Waits, without calling the driver, until the counter has reached the value. Gives up after a minute. */
bool reaches(atomic_int *counter, int value);

#define release_events(...) release_event_list((cl_event[]){__VA_ARGS__, NULL})
void release_event_list(const cl_event *events);
