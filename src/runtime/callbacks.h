/* Event callbacks. They run on one driver thread with no lock held: on a thread that waits, they could
 * deadlock on a mutex that the application holds there. */
#pragma once
#include "runtime/event.h"

typedef void event_function(cl_event event, cl_int status, void *user_data);

/* Has `function` called once, when the event reaches or passes `trigger`. False if memory or a thread could
 * not be had. */
bool callbacks_add(cl_event event, cl_int trigger, event_function *function, void *user_data);

/* Hands over the callbacks that the event's status has made due. Called with its schedule's lock. */
void callbacks_post_due(cl_event event);
