/* The thread that calls the application's callbacks, one at a time and with no lock held. On a thread that
 * waits, they could deadlock on a mutex that the application holds there. On a worker, they could hold up a
 * launch. */
#pragma once
#include <stdbool.h>

/* Embed this in the callback's data. */
struct callback {
    void (*call)(struct callback *); /* may free it */
    struct callback *next;
};

/* False if the thread is not running and cannot be started. */
bool callback_thread_start(void);

/* Lines up a call. Any lock may be held. */
void callback_post(struct callback *callback);

/* Has the thread make the calls that are lined up. Costs one load if there are none. */
void callbacks_hand_over(void);

/* For a worker that has run out of commands: lets the thread have its CPU, if there are calls to make. */
void callbacks_make_way(void);

/* For a spare thread: makes the calls itself unless some are being made, which saves a change of thread. */
void callbacks_call_here(void);

/* Of a list that is linked by `next`. */
struct callback *callbacks_reverse(struct callback *list);
