/* Calls callbacks in the order in which they became due. */
#include "runtime/objects/callback_thread.h"
#include "util/clock.h"
#include "util/common.h"
#include "util/thread.h"
#include <pthread.h>
#include <sched.h>

enum { SPIN_TIME = 50 * MICROSECOND };

static struct {
    struct callback *_Atomic newest_due;
    atomic_uint is_asleep;
    atomic_bool is_started, is_calling;
    pthread_mutex_t start_lock;
} caller = {.start_lock = PTHREAD_MUTEX_INITIALIZER};

struct callback *callbacks_reverse(struct callback *list)
{
    struct callback *reversed = NULL;
    for (struct callback *next; list; list = next) {
        next = list->next;
        list->next = reversed;
        reversed = list;
    }
    return reversed;
}

static bool can_call(void)
{
    return caller.newest_due && !caller.is_calling;
}

/* Calls those that are due now, unless another thread is calling. */
static void call_due(void)
{
    if (atomic_exchange(&caller.is_calling, true))
        return;
    struct callback *callback = callbacks_reverse(atomic_exchange(&caller.newest_due, NULL));
    for (struct callback *next; callback; callback = next) {
        next = callback->next;
        callback->call(callback);
    }
    caller.is_calling = false;
}

static void *call_forever(void *unused)
{
    thread_begin("weft-callbacks");
    for (;;) {
        for (struct spin spin = {.limit = SPIN_TIME, .is_polite = true}; !can_call() && spin_again(&spin);)
            continue;
        caller.is_asleep = true;
        if (!can_call())
            futex_wait(&caller.is_asleep, true, 0);
        caller.is_asleep = false;
        call_due();
    }
    return unused;
}

bool callback_thread_start(void)
{
    if (caller.is_started)
        return true;
    pthread_mutex_lock(&caller.start_lock);
    if (!caller.is_started)
        caller.is_started = thread_start(call_forever, NULL);
    pthread_mutex_unlock(&caller.start_lock);
    return caller.is_started;
}

void callback_post(struct callback *callback)
{
    callback->next = caller.newest_due;
    while (!atomic_compare_exchange_weak(&caller.newest_due, &callback->next, callback))
        continue;
}

void callbacks_hand_over(void)
{
    /* A forked child has callbacks, but no thread for them yet. */
    if (can_call() && callback_thread_start() && caller.is_asleep &&
        atomic_exchange(&caller.is_asleep, false))
        futex_wake(&caller.is_asleep);
}

void callbacks_make_way(void)
{
    if (can_call())
        sched_yield();
}

void callbacks_call_here(void)
{
    thread_is_private = false;
    call_due();
    callbacks_hand_over();
}

static void forget_after_fork(void)
{
    caller.newest_due = NULL;
    caller.is_asleep = false;
    caller.is_started = caller.is_calling = false;
    pthread_mutex_init(&caller.start_lock, NULL);
}

AT_LOAD static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, forget_after_fork);
}
