/* Starting the driver's threads, and waiting without a lock. */
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts a detached thread that blocks asynchronous signals, so that they stay with the application's. */
bool thread_start(void *(*function)(void *), void *argument, size_t stack_bytes);

/* The first call of a new thread: names it, and drops the floating-point mode and pinning it inherited. */
void thread_begin(const char *name);

/* Sleeps if *word is `expected`, for at most `timeout` nanoseconds unless that is 0. May return early. */
void futex_wait(atomic_uint *word, unsigned expected, uint64_t timeout);
void futex_wake(atomic_uint *word);

/* A bounded busy wait:
 *     for (struct spin spin = {.limit = 20 * MICROSECOND}; !done() && spin_again(&spin);) */
struct spin {
    uint64_t limit, start; /* in nanoseconds */
};

/* Pauses for a moment. False once the limit has passed. */
bool spin_again(struct spin *spin);
