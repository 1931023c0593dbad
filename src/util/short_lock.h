/* The lock of one object. A fork waits until no other thread holds one, so the child finds it free and its
 * data whole. Such locks may nest. None is taken under a lock that a fork takes, such as a schedule's. */
#pragma once
#include <pthread.h>

/* Zero is unlocked, and it needs no destruction. */
struct short_lock {
    pthread_mutex_t mutex;
};

void short_lock_take(struct short_lock *lock);
void short_lock_release(struct short_lock *lock);
