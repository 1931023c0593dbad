/* Event callbacks. They run one at a time, on a driver thread with no lock held: on a thread that waits, they
 * could deadlock on a mutex that the application holds there. */
#pragma once
#include "runtime/event.h"

typedef void event_function(cl_event event, cl_int status, void *user_data);

/* Has `function` called once, when the event reaches or passes `trigger`. False if memory or a thread could
 * not be had. */
bool callbacks_add(cl_event event, cl_int trigger, event_function *function, void *user_data);

/* Lines up the callbacks that the event's status has made due. Called with its schedule's lock, and followed
 * by one of the next two once that is unlocked. */
void callbacks_post_due(cl_event event);

/* Has the callback thread call those that are due. Costs one load if there are none. */
void callbacks_hand_over(void);

/* For an idle worker: calls them itself where that is harmless, which is far quicker. */
void callbacks_call_or_hand_over(void);
