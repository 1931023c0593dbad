/* Keeps the idle spare threads in a stack, so that the warmest is used and the others end. */
#include "util/spare.h"
#include "util/clock.h"
#include "util/list.h"
#include "util/thread.h"
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

enum { SPIN_TIME = 50 * MICROSECOND, LINGER_TIME = 100 * MILLISECOND, TIME_BETWEEN_MOVES = 10 * MILLISECOND };

struct spare {
    struct list link; /* while it is idle */
    spare_function *function;
    void *data;
    struct latch has_work, *done;
    int callers_cpu;
    uint64_t last_move;
};

static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
static struct list idle = {&idle, &idle};

/* Two threads that yield to each other can stay on one CPU for long, though others are idle. */
static void make_way_for_caller(struct spare *self)
{
    if (self->done || sched_getcpu() != self->callers_cpu ||
        clock_now() - self->last_move < TIME_BETWEEN_MOVES)
        return;
    thread_leave_cpu(self->callers_cpu);
    self->last_move = clock_now();
}

/* Reports the last work done only once the thread can be given more. False if no more came. */
static bool await_work(struct spare *self)
{
    struct latch *done = self->done;
    self->has_work.state = LATCH_CLOSED;
    pthread_mutex_lock(&lock);
    list_append(&idle, &self->link);
    pthread_mutex_unlock(&lock);
    if (done)
        latch_open(done);
    if (latch_wait(&self->has_work, SPIN_TIME, LINGER_TIME))
        return true;
    pthread_mutex_lock(&lock);
    bool is_chosen = list_is_empty(&self->link);
    list_remove(&self->link);
    pthread_mutex_unlock(&lock);
    return is_chosen && latch_wait(&self->has_work, SPIN_TIME, 0);
}

static void *serve(void *data)
{
    struct spare *self = data;
    thread_begin("weft-spare");
    do {
        thread_is_private = true;
        self->function(self->data);
        make_way_for_caller(self);
    } while (await_work(self));
    free(self);
    return NULL;
}

static bool start(spare_function *function, void *data, struct latch *done)
{
    pthread_mutex_lock(&lock);
    struct spare *spare = list_is_empty(&idle) ? NULL : CONTAINER_OF(idle.previous, struct spare, link);
    if (spare)
        list_remove(&spare->link);
    pthread_mutex_unlock(&lock);
    if (spare) {
        spare->function = function;
        spare->data = data;
        spare->done = done;
        spare->callers_cpu = sched_getcpu();
        latch_open(&spare->has_work);
        return true;
    }
    spare = malloc(sizeof *spare);
    if (!spare)
        return false;
    *spare = (struct spare){.function = function, .data = data, .done = done, .callers_cpu = sched_getcpu()};
    if (thread_start(serve, spare))
        return true;
    free(spare);
    return false;
}

bool spare_start(spare_function *function, void *data)
{
    return start(function, data, NULL);
}

bool spare_call(spare_function *function, void *data)
{
    struct latch done = {LATCH_CLOSED};
    return start(function, data, &done) && latch_wait(&done, SPIN_TIME, 0);
}

static void forget_after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
    list_init(&idle);
}

AT_LOAD static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, forget_after_fork);
}
