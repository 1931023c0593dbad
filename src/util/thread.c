/* Starting the driver's threads, and waiting without a lock. */
#include "util/thread.h"
#include "util/affinity.h"
#include "util/clock.h"
#include "util/common.h"
#include <fenv.h>
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

/* After this long, a spinning thread offers its CPU to others: one of them may be what it waits for. */
enum { SELFISH_SPIN = 3 * MICROSECOND };

enum { STACK_BYTES = 8 << 20 }; /* what applications expect, for their callbacks and native kernels */

_Thread_local bool thread_is_private;

bool thread_start(void *(*function)(void *), void *argument)
{
    process_cpus(); /* before the new thread can count as one of the process's */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked, callers;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigdelset(&blocked, faults[i]);

    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_sigmask(SIG_SETMASK, &blocked,
                    &callers); /* inherited: sanitizers ignore a mask in the attributes */
    bool started = pthread_create(&thread, &attributes, function, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

void thread_begin(const char *name)
{
    pthread_setname_np(pthread_self(), name);
    fesetenv(FE_DFL_ENV);
    sched_setaffinity(0, sizeof(cpu_set_t), process_cpus());
}

void thread_leave_cpu(int cpu)
{
    cpu_set_t others = *process_cpus();
    CPU_CLR(cpu, &others);
    sched_setaffinity(0, sizeof others, &others);
    sched_setaffinity(0, sizeof others, process_cpus());
}

void futex_wait(atomic_uint *word, unsigned expected, uint64_t timeout)
{
    struct timespec duration = {(time_t)(timeout / SECOND), (long)(timeout % SECOND)};
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, timeout ? &duration : NULL);
}

void futex_wake(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1);
}

static void pause_cpu(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#else
    __asm__ volatile("yield");
#endif
}

bool spin_again(struct spin *spin)
{
    uint64_t now = clock_now();
    if (!spin->start)
        spin->start = now;
    if (now - spin->start >= spin->limit)
        return false;
    if (now - spin->start < SELFISH_SPIN && !spin->is_polite)
        pause_cpu();
    else
        sched_yield();
    return true;
}

void latch_open(struct latch *latch)
{
    if (atomic_exchange(&latch->state, LATCH_OPEN) == LATCH_AWAITED)
        futex_wake(&latch->state);
}

bool latch_wait(struct latch *latch, uint64_t spin_time, uint64_t timeout)
{
    for (struct spin spin = {.limit = spin_time, .is_polite = true};
         !latch_is_open(latch) && spin_again(&spin);)
        continue;
    atomic_compare_exchange_strong(&latch->state, &(unsigned){LATCH_CLOSED}, LATCH_AWAITED);
    for (uint64_t now = timeout ? clock_now() : 0, end = now + timeout; !latch_is_open(latch);) {
        futex_wait(&latch->state, LATCH_AWAITED, end - now);
        if (timeout && (now = clock_now()) >= end)
            break;
    }
    return latch_is_open(latch);
}

unsigned process_generation = 1;

static void count_fork(void)
{
    process_generation++;
}

AT_LOAD static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, count_fork);
}

bool long_lock_try(struct long_lock *lock)
{
    return atomic_exchange(&lock->generation, process_generation) != process_generation;
}

void long_lock_take(struct long_lock *lock)
{
    while (!long_lock_try(lock))
        futex_wait(&lock->generation, process_generation, 0);
}

void long_lock_release(struct long_lock *lock)
{
    lock->generation = 0;
    futex_wake(&lock->generation);
}
