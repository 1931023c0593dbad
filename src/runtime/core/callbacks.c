/* An event keeps its callbacks, newest first, until they are due. */
#include "runtime/core/callbacks.h"
#include "runtime/core/watched_command.h"
#include "util/blocks.h"
#include "util/callee.h"

struct event_callback {
    struct callback callback;
    cl_event event; /* held */
    cl_int status;  /* the trigger, until the callback is due; then what it is told */
    event_function *function;
    void *user_data;
};

static void call(struct callback *callback)
{
    struct event_callback *self = (struct event_callback *)callback;
    if (IS_WATCHED(checks_api) && self->status <= CL_COMPLETE)
        order_learn(self->event->operation);
    CALL_APPLICATION(self->function, self->event, self->status, self->user_data);
    object_drop(&self->event->object);
    block_free(self, sizeof *self);
}

/* Called with the schedule's lock. */
static void post_or_keep(struct event_callback *self)
{
    cl_event event = self->event;
    cl_int status = event->status;
    if (status > self->status) {
        self->callback.next = event->callbacks;
        event->callbacks = &self->callback;
        return;
    }
    if (status < 0)
        self->status = status;
    callback_post(&self->callback);
}

void callbacks_post_due(cl_event event)
{
    struct callback *callback = callbacks_reverse(event->callbacks);
    event->callbacks = NULL;
    for (struct callback *next; callback; callback = next) {
        next = callback->next;
        post_or_keep((struct event_callback *)callback);
    }
}

bool callbacks_add(cl_event event, cl_int trigger, event_function *function, void *user_data)
{
    struct event_callback *self = callback_thread_start() ? block_allocate(sizeof *self) : NULL;
    if (!self)
        return false;
    *self = (struct event_callback){{call, NULL}, event, trigger, function, user_data};
    object_hold(&event->object);
    object_hold(&event->object); /* the callback may release it before the lock is free */
    pthread_mutex_lock(&event->schedule->lock);
    post_or_keep(self);
    pthread_mutex_unlock(&event->schedule->lock);
    callbacks_hand_over();
    object_drop(&event->object);
    return true;
}
