/* Threads for work that nobody is waiting for yet. They start when there is work and end without it. */
#include "util/background.h"
#include "util/common.h"
#include "util/thread.h"
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    STACK_BYTES = 16 << 20,
    MAX_LANE_THREADS = 4,
    /* A tenth of a busy CPU. With less, a task that holds a lock could do so for seconds. */
    IDLE_NICENESS = 10,
};

/* The tasks and threads of one priority. */
struct lane {
    struct background_task *first, *last;
    unsigned threads;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct lane lanes[BACKGROUND_IDLE + 1];

static void *run_lane(void *data)
{
    struct lane *lane = data;
    thread_begin("weft-background");
    if (lane == &lanes[BACKGROUND_IDLE])
        setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + IDLE_NICENESS);

    pthread_mutex_lock(&lock);
    while (lane->first) {
        struct background_task *task = lane->first;
        lane->first = task->next;
        pthread_mutex_unlock(&lock);
        task->run(task);
        pthread_mutex_lock(&lock);
    }
    lane->threads--;
    pthread_mutex_unlock(&lock);
    return NULL;
}

static void forget_after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
    lanes[BACKGROUND_SOON] = lanes[BACKGROUND_IDLE] = (struct lane){0};
}

AT_LOAD static void watch_for_fork(void)
{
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
    struct lane *lane = &lanes[priority];
    pthread_mutex_lock(&lock);
    if (lane->threads < max_lane_threads() && thread_start(run_lane, lane, STACK_BYTES))
        lane->threads++;
    bool accepted = lane->threads > 0;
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
