/* Threads for work that nobody is waiting for yet. They start when there is work and end without it. */
#include "util/background.h"
#include "util/common.h"
#include "util/thread.h"
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    STACK_BYTES = 16 << 20,
    MAX_LANE_THREADS = 4,
    /* A tenth of a busy CPU. With less, a task that holds a lock or delays exit could do so for seconds. */
    IDLE_NICENESS = 10,
};

/* The tasks and threads of one priority. */
struct lane {
    struct background_task *first, *last;
    unsigned threads;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t thread_ended = PTHREAD_COND_INITIALIZER;
static struct lane lanes[BACKGROUND_IDLE + 1];
static bool is_exiting;
static _Thread_local bool is_background_thread;

static void *run_lane(void *data)
{
    struct lane *lane = data;
    thread_begin("weft-background");
    is_background_thread = true;
    /* A worker may have started this thread, which then inherited that worker's one CPU. */
    cpu_set_t allowed;
    if (sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0)
        sched_setaffinity(0, sizeof allowed, &allowed);
    if (lane == &lanes[BACKGROUND_IDLE])
        setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + IDLE_NICENESS);

    pthread_mutex_lock(&lock);
    while (lane->first && !is_exiting) {
        struct background_task *task = lane->first;
        lane->first = task->next;
        pthread_mutex_unlock(&lock);
        task->run(task);
        pthread_mutex_lock(&lock);
    }
    lane->threads--;
    pthread_cond_signal(&thread_ended);
    pthread_mutex_unlock(&lock);
    return NULL;
}

static void finish_at_exit(void)
{
    pthread_mutex_lock(&lock);
    is_exiting = true;
    while (lanes[BACKGROUND_SOON].threads + lanes[BACKGROUND_IDLE].threads > is_background_thread)
        pthread_cond_wait(&thread_ended, &lock);
    pthread_mutex_unlock(&lock);
}

static void forget_after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
    pthread_cond_init(&thread_ended, NULL);
    lanes[BACKGROUND_SOON] = lanes[BACKGROUND_IDLE] = (struct lane){0};
}

static void watch_process(void)
{
    atexit(finish_at_exit);
    pthread_atfork(NULL, NULL, forget_after_fork);
}

/* One CPU is left to the thread that submits. */
static unsigned max_lane_threads(void)
{
    cpu_set_t allowed;
    int cpus = sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return min_u64(max_u64(cpus - 1, 1), MAX_LANE_THREADS);
}

bool background_submit(struct background_task *task, enum background_priority priority)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_process);

    struct lane *lane = &lanes[priority];
    pthread_mutex_lock(&lock);
    if (!is_exiting && lane->threads < max_lane_threads() && thread_start(run_lane, lane, STACK_BYTES))
        lane->threads++;
    bool accepted = !is_exiting && lane->threads > 0;
    if (accepted) {
        task->next = NULL;
        *(lane->first ? &lane->last->next : &lane->first) = task;
        lane->last = task;
    }
    pthread_mutex_unlock(&lock);
    return accepted;
}

static bool remove_task(struct lane *lane, struct background_task *task)
{
    struct background_task *before = NULL;
    for (struct background_task **link = &lane->first; *link; before = *link, link = &before->next)
        if (*link == task) {
            *link = task->next;
            if (lane->last == task)
                lane->last = before;
            return true;
        }
    return false;
}

bool background_cancel(struct background_task *task)
{
    pthread_mutex_lock(&lock);
    bool removed = remove_task(&lanes[BACKGROUND_SOON], task) || remove_task(&lanes[BACKGROUND_IDLE], task);
    pthread_mutex_unlock(&lock);
    return removed;
}
