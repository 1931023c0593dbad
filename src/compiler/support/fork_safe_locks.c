/* The linker sends every use of a lock in this library here.
 *
 * A compile may take seconds, and a fork should not wait for it. What compiles share, LLVM guards with locks,
 * once-flags and the guards of static variables. So a fork waits only until no thread is inside one of those.
 * The child then finds all shared state whole, and merely loses the memory of the compiles that it cut off.
 */
#include "util/common.h"
#include <pthread.h>

#define WRAPPED(result, name, parameters)                   \
    result real_##name parameters __asm__("__real_" #name); \
    result wrapped_##name parameters __asm__("__wrap_" #name);

WRAPPED(int, pthread_mutex_lock, (pthread_mutex_t *))
WRAPPED(int, pthread_mutex_unlock, (pthread_mutex_t *))
WRAPPED(int, pthread_rwlock_rdlock, (pthread_rwlock_t *))
WRAPPED(int, pthread_rwlock_wrlock, (pthread_rwlock_t *))
WRAPPED(int, pthread_rwlock_unlock, (pthread_rwlock_t *))
WRAPPED(int, pthread_once, (pthread_once_t *, void (*)(void)))
WRAPPED(int, __cxa_guard_acquire, (void *))
WRAPPED(void, __cxa_guard_release, (void *))

static pthread_rwlock_t gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static _Thread_local unsigned depth;

static void enter(void)
{
    if (depth++ == 0)
        real_pthread_rwlock_rdlock(&gate);
}

static int leave(int result)
{
    if (--depth == 0)
        real_pthread_rwlock_unlock(&gate);
    return result;
}

int wrapped_pthread_mutex_lock(pthread_mutex_t *mutex)
{
    enter();
    return real_pthread_mutex_lock(mutex);
}

int wrapped_pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    return leave(real_pthread_mutex_unlock(mutex));
}

int wrapped_pthread_rwlock_rdlock(pthread_rwlock_t *lock)
{
    enter();
    return real_pthread_rwlock_rdlock(lock);
}

int wrapped_pthread_rwlock_wrlock(pthread_rwlock_t *lock)
{
    enter();
    return real_pthread_rwlock_wrlock(lock);
}

int wrapped_pthread_rwlock_unlock(pthread_rwlock_t *lock)
{
    return leave(real_pthread_rwlock_unlock(lock));
}

int wrapped_pthread_once(pthread_once_t *once, void (*function)(void))
{
    enter();
    return leave(real_pthread_once(once, function));
}

int wrapped___cxa_guard_acquire(void *guard)
{
    enter();
    return real___cxa_guard_acquire(guard) ?: leave(0);
}

void wrapped___cxa_guard_release(void *guard)
{
    real___cxa_guard_release(guard);
    leave(0);
}

static void before_fork(void)
{
    real_pthread_rwlock_wrlock(&gate);
}

static void after_fork_in_parent(void)
{
    real_pthread_rwlock_unlock(&gate);
}

/* The child's thread has a new id, so unlocking alone does not free the lock there. */
static void after_fork_in_child(void)
{
    real_pthread_rwlock_unlock(&gate);
    gate = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
}

AT_LOAD static void watch_for_fork(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}
