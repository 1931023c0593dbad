/* Calls event callbacks, in the order in which they became due. */
#include "runtime/callbacks.h"
#include "devices/cpu/workers.h"
#include "util/blocks.h"
#include "util/clock.h"
#include "util/thread.h"

enum { SPIN_TIME = 50 * MICROSECOND, SLOW_CALLBACKS = 20 * MILLISECOND };

struct event_callback {
    cl_event event; /* held */
    cl_int status;  /* the trigger, until the callback is due; then what it is told */
    event_function *function;
    void *user_data;
    struct event_callback *next; /* the next older, both in an event and while due */
};

static struct {
    struct event_callback *_Atomic newest_due;
    atomic_uint is_asleep;
    atomic_bool is_started, is_calling, are_slow;
    pthread_mutex_t start_lock;
} caller = {.start_lock = PTHREAD_MUTEX_INITIALIZER};

static struct event_callback *reverse(struct event_callback *list)
{
    struct event_callback *reversed = NULL;
    for (struct event_callback *next; list; list = next) {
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
    struct event_callback *callback = reverse(atomic_exchange(&caller.newest_due, NULL));
    for (struct event_callback *next; callback; callback = next) {
        next = callback->next;
        callback->function(callback->event, callback->status, callback->user_data);
        object_drop(&callback->event->object);
        block_free(callback, sizeof *callback);
    }
    caller.is_calling = false;
}

static void *call_forever(void *unused)
{
    thread_begin("weft-callbacks");
    for (;;) {
        for (struct spin spin = {.limit = SPIN_TIME}; !can_call() && spin_again(&spin);)
            continue;
        caller.is_asleep = true;
        if (!can_call())
            futex_wait(&caller.is_asleep, true, 0);
        caller.is_asleep = false;
        call_due();
    }
    return unused;
}

void callbacks_hand_over(void)
{
    if (can_call() && caller.is_asleep && atomic_exchange(&caller.is_asleep, false))
        futex_wake(&caller.is_asleep);
}

/* A callback may block, so there must be another worker that can stand in for this one on any queue. Once
 * callbacks have proved slow, the workers are better spent on kernels. */
void callbacks_call_or_hand_over(void)
{
    if (can_call() && !caller.are_slow && !device_has_parts() && workers_start(device_root()->cpus) > 1) {
        uint64_t start = clock_now();
        call_due();
        if (clock_now() - start > SLOW_CALLBACKS)
            caller.are_slow = true;
    }
    callbacks_hand_over();
}

static void post(struct event_callback *callback, cl_int status)
{
    if (status < 0)
        callback->status = status;
    callback->next = caller.newest_due;
    while (!atomic_compare_exchange_weak(&caller.newest_due, &callback->next, callback))
        continue;
}

void callbacks_post_due(cl_event event)
{
    cl_int status = event->status;
    struct event_callback *callback = reverse(event->callbacks);
    event->callbacks = NULL;
    for (struct event_callback *next; callback; callback = next) {
        next = callback->next;
        if (status <= callback->status) {
            post(callback, status);
        } else {
            callback->next = event->callbacks;
            event->callbacks = callback;
        }
    }
}

static bool start_caller(void)
{
    if (caller.is_started)
        return true;
    pthread_mutex_lock(&caller.start_lock);
    if (!caller.is_started)
        caller.is_started = thread_start(call_forever, NULL);
    pthread_mutex_unlock(&caller.start_lock);
    return caller.is_started;
}

bool callbacks_add(cl_event event, cl_int trigger, event_function *function, void *user_data)
{
    struct event_callback *callback = start_caller() ? block_allocate(sizeof *callback) : NULL;
    if (!callback)
        return false;
    object_hold(&event->object);
    *callback = (struct event_callback){event, trigger, function, user_data, NULL};

    pthread_mutex_lock(&event->schedule->lock);
    cl_int status = event->status;
    if (status > trigger) {
        callback->next = event->callbacks;
        event->callbacks = callback;
    }
    pthread_mutex_unlock(&event->schedule->lock);
    if (status <= trigger)
        post(callback, status);
    callbacks_hand_over();
    return true;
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
