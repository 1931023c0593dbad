/* Starting the driver's threads, and waiting without a lock. */
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts a detached thread with an 8 MiB stack. It blocks asynchronous signals, so that they stay with the
 * application's. */
bool thread_start(void *(*function)(void *), void *argument);

/* Whether the application knows nothing of this thread: it is the driver's, and runs only the driver's code.
 */
extern _Thread_local bool thread_is_private;

/* The first call of a new thread: names it, and drops the floating-point mode and pinning it inherited. */
void thread_begin(const char *name);

/* Moves the calling thread off a CPU, if the process has another. It may come back. */
void thread_leave_cpu(int cpu);

/* Sleeps if *word is `expected`, for at most `timeout` nanoseconds unless that is 0. May return early. */
void futex_wait(atomic_uint *word, unsigned expected, uint64_t timeout);
void futex_wake(atomic_uint *word);

/* One thread waits until another opens it. It may be freed as soon as the wait ends. */
struct latch {
    atomic_uint state;
};
enum { LATCH_CLOSED, LATCH_AWAITED, LATCH_OPEN };

static inline bool latch_is_open(const struct latch *latch)
{
    return latch->state == LATCH_OPEN;
}

void latch_open(struct latch *latch);

/* Spins and then sleeps, for at most `timeout` nanoseconds unless that is 0. Returns whether it is open. */
bool latch_wait(struct latch *latch, uint64_t spin_time, uint64_t timeout);

/* 1, and one more in the child of each fork. A flag that holds it is down there, where its thread is gone. */
extern unsigned process_generation;

/* A lock that may be held for long, and is free in the child of a fork. Zero is unlocked. */
struct long_lock {
    atomic_uint generation;
};

bool long_lock_try(struct long_lock *lock);
void long_lock_take(struct long_lock *lock);
void long_lock_release(struct long_lock *lock);

/* A bounded busy wait:
 *     for (struct spin spin = {.limit = 20 * MICROSECOND}; !done() && spin_again(&spin);) */
struct spin {
    uint64_t limit, start; /* in nanoseconds */
    bool is_polite; /* the thread has no CPU of its own, so it offers the one it is on from the start */
};

/* Pauses for a moment. False once the limit has passed. */
bool spin_again(struct spin *spin);
