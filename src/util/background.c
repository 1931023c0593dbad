/* A queue of work that nobody is waiting for yet, served by a few spare threads. */
#include "util/background.h"
#include "util/affinity.h"
#include "util/common.h"
#include "util/spare.h"
#include <pthread.h>

enum { MAX_THREADS = 4 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct background_task *waiting;
static unsigned thread_count;

static void run_tasks(void *unused)
{
    (void)unused;
    pthread_mutex_lock(&lock);
    while (waiting) {
        struct background_task *task = waiting;
        waiting = task->next;
        pthread_mutex_unlock(&lock);
        task->run(task);
        pthread_mutex_lock(&lock);
    }
    thread_count--;
    pthread_mutex_unlock(&lock);
}

static void forget_after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
    waiting = NULL;
    thread_count = 0;
}

AT_LOAD static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, forget_after_fork);
}

/* One CPU is left to the thread that submits. */
static unsigned max_threads(void)
{
    return min_u64(max_u64(CPU_COUNT(process_cpus()), 2) - 1, MAX_THREADS);
}

bool background_submit(struct background_task *task, enum background_priority priority)
{
    pthread_mutex_lock(&lock);
    if (thread_count < max_threads() && spare_start(run_tasks, NULL))
        thread_count++;
    bool accepted = thread_count > 0;
    if (accepted) {
        struct background_task **place = &waiting;
        while (priority == BACKGROUND_LATER && *place)
            place = &(*place)->next;
        task->next = *place;
        *place = task;
    }
    pthread_mutex_unlock(&lock);
    return accepted;
}
