/* Event callbacks, which the callback thread calls. */
#pragma once
#include "runtime/core/event.h"
#include "runtime/objects/callback_thread.h"

typedef void event_function(cl_event event, cl_int status, void *user_data);

/* Has `function` called once, when the event reaches or passes `trigger`. False if memory or a thread could
 * not be had. */
bool callbacks_add(cl_event event, cl_int trigger, event_function *function, void *user_data);

/* Lines up the callbacks that the event's status has made due. Called with its schedule's lock, and followed
 * by callbacks_hand_over once that is unlocked. */
void callbacks_post_due(cl_event event);
