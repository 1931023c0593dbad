/* A thread is counted while it holds any short lock, on a cache line that few others use. A fork holds back
 * the threads that have none, and waits for the counts to drain. */
#include "util/short_lock.h"
#include "util/clock.h"
#include "util/common.h"
#include "util/thread.h"

enum { COUNTERS = 256 };

static struct counter {
    _Alignas(CACHE_LINE) atomic_uint holders;
} counters[COUNTERS];
static atomic_uint next_counter;
static atomic_bool is_forking;
static pthread_mutex_t fork_lock = PTHREAD_MUTEX_INITIALIZER; /* held while that is set */

static _Thread_local struct {
    struct counter *counter;
    unsigned depth;
} own;

static void enter(void)
{
    if (own.depth++)
        return;
    if (!own.counter)
        own.counter = &counters[next_counter++ % COUNTERS];
    own.counter->holders++;
    if (is_forking) {
        own.counter->holders--;
        pthread_mutex_lock(&fork_lock);
        own.counter->holders++;
        pthread_mutex_unlock(&fork_lock);
    }
}

static void leave(void)
{
    if (!--own.depth)
        own.counter->holders--;
}

void short_lock_take(struct short_lock *lock)
{
    enter();
    pthread_mutex_lock(&lock->mutex);
}

void short_lock_release(struct short_lock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
    leave();
}

/* A holder that takes seconds is in the application's error callback, which may wait for this thread. */
static void before_fork(void)
{
    pthread_mutex_lock(&fork_lock);
    enter(); /* later fork handlers may call the driver */
    is_forking = true;
    struct spin spin = {.limit = 2 * (uint64_t)SECOND};
    for (struct counter *counter = counters; counter < counters + COUNTERS; counter++)
        while (counter->holders > (counter == own.counter) && spin_again(&spin))
            continue;
}

static void after_fork_in_parent(void)
{
    is_forking = false;
    leave();
    pthread_mutex_unlock(&fork_lock);
}

/* A thread that was turning back may have been counted. */
static void after_fork_in_child(void)
{
    for (struct counter *counter = counters; counter < counters + COUNTERS; counter++)
        counter->holders = counter == own.counter;
    after_fork_in_parent();
}

/* Last, since a holder may need the locks that other handlers take. */
AT_LOAD_LAST static void watch_for_fork(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}
