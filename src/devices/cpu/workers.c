/* The life of a worker: take an offered task, answer a poke, keep watch, spin briefly, sleep. */
#include "devices/cpu/workers.h"
#include "devices/cpu/machine.h"
#include "devices/cpu/topology.h"
#include "util/clock.h"
#include "util/common.h"
#include "util/thread.h"
#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum {
    STACK_BYTES = 8 << 20,         /* native kernels run on it */
    SPIN_TIME = 100 * MICROSECOND, /* after work: a few times what sleeping and waking would cost */
    WATCH_PERIOD = 250 * MICROSECOND,
};

/* In order of how soon the worker can start on something new. */
enum state { SPINNING, SLEEPING, BUSY };

struct worker_thread {
    alignas(2 * CACHE_LINE) struct worker_task *_Atomic offer;
    atomic_uint state;
    atomic_bool is_poked;
    int cpu; /* or -1 if it is not pinned */
};

static struct {
    pthread_mutex_t start_lock;
    struct worker_thread *threads;
    atomic_uint count;                /* that have started */
    short worker_of_cpu[CPU_SETSIZE]; /* plus 1 */
    command_source *_Atomic source;
    alignas(CACHE_LINE) atomic_int watcher;
} workers = {.start_lock = PTHREAD_MUTEX_INITIALIZER, .watcher = NO_WORKER};

static _Thread_local int own_index = NO_WORKER;

/* ---- On a worker ---- */

static bool has_request(struct worker_thread *self)
{
    return self->offer || self->is_poked;
}

/* Returns true when it is time for the watcher's next look, and false when there is a request. */
static bool idle(struct worker_thread *self, bool should_spin, uint64_t last_look)
{
    self->state = SPINNING;
    struct spin spin = {.limit = should_spin ? SPIN_TIME : 0};
    while (!has_request(self)) {
        if (spin_again(&spin))
            continue;
        self->state = SLEEPING;
        bool is_watching = workers.watcher == own_index;
        uint64_t waited = clock_now() - last_look;
        if (is_watching && waited >= WATCH_PERIOD)
            return true;
        if (!has_request(self))
            futex_wait(&self->state, SLEEPING, is_watching ? WATCH_PERIOD - waited : 0);
        /* It may have been woken for an offer that came too late. More are likely to follow. */
        if (self->state == SPINNING && workers.watcher != own_index)
            spin = (struct spin){.limit = SPIN_TIME};
    }
    return false;
}

static void pin(int cpu)
{
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(cpu, &only);
    sched_setaffinity(0, sizeof only, &only);
}

static void *work(void *data)
{
    struct worker_thread *self = data;
    own_index = (int)(self - workers.threads);
    thread_begin("weft-worker");
    if (self->cpu >= 0)
        pin(self->cpu);

    uint64_t last_look = 0;
    for (bool has_worked = false;;) {
        bool is_look_due = idle(self, has_worked, last_look);
        self->state = BUSY;
        struct worker_task *task = atomic_exchange(&self->offer, NULL);
        if (task)
            task->run(task, own_index);
        bool is_poked = self->is_poked && atomic_exchange(&self->is_poked, false);
        has_worked = !is_look_due;
        if (is_poked || (workers.watcher == own_index && clock_now() - last_look >= WATCH_PERIOD)) {
            has_worked |= workers.source(own_index, is_poked);
            last_look = clock_now();
        }
    }
    return NULL;
}

/* ---- Starting ---- */

/* The child has none of the threads. It starts its own, within its own affinity mask. */
static void forget_after_fork(void)
{
    pthread_mutex_init(&workers.start_lock, NULL);
    free(workers.threads);
    workers.threads = NULL;
    workers.count = 0;
    workers.watcher = own_index = NO_WORKER;
    memset(workers.worker_of_cpu, 0, sizeof workers.worker_of_cpu);
}

AT_LOAD static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, forget_after_fork);
}

static struct worker_thread *place_workers(unsigned count)
{
    struct place *places = malloc(count * sizeof *places);
    struct worker_thread *threads = places ? aligned_alloc(sizeof *threads, count * sizeof *threads) : NULL;
    bool should_pin = threads && topology_find_places(places, count, false);
    for (unsigned i = 0; threads && i < count; i++) {
        threads[i] = (struct worker_thread){.cpu = should_pin ? (int)places[i].cpu : -1};
        if (should_pin)
            workers.worker_of_cpu[places[i].cpu] = (short)(i + 1);
    }
    free(places);
    return threads;
}

static void start_missing(void)
{
    unsigned wanted = machine()->cpu_count;
    pthread_mutex_lock(&workers.start_lock);
    if (!workers.threads)
        workers.threads = place_workers(wanted);
    unsigned count = workers.count;
    while (workers.threads && count < wanted && thread_start(work, &workers.threads[count], STACK_BYTES))
        count++;
    workers.count = count;
    pthread_mutex_unlock(&workers.start_lock);
}

static unsigned count_started(struct cpu_share cpus)
{
    unsigned count = workers.count;
    return count > cpus.first ? min_u64(count - cpus.first, cpus.count) : 0;
}

unsigned workers_start(struct cpu_share cpus)
{
    if (!count_started(cpus))
        start_missing();
    return count_started(cpus);
}

/* ---- On any thread ---- */

int workers_nearest(void)
{
    if (own_index != NO_WORKER)
        return own_index;
    int cpu = sched_getcpu();
    return cpu >= 0 && cpu < CPU_SETSIZE ? workers.worker_of_cpu[cpu] - 1 : NO_WORKER;
}

bool worker_offer(unsigned worker, struct worker_task *task)
{
    return atomic_compare_exchange_strong(&workers.threads[worker].offer, &(struct worker_task *){NULL},
                                          task);
}

bool worker_withdraw(unsigned worker, struct worker_task *task)
{
    struct worker_thread *thread = &workers.threads[worker];
    return thread->offer == task && atomic_compare_exchange_strong(&thread->offer, &task, NULL);
}

bool worker_wake(unsigned worker)
{
    atomic_uint *state = &workers.threads[worker].state;
    if (*state != SLEEPING || !atomic_compare_exchange_strong(state, &(unsigned){SLEEPING}, SPINNING))
        return false;
    futex_wake(state);
    return true;
}

void workers_set_source(command_source *source)
{
    workers.source = source;
}

/* The idle worker that can start soonest. The one on the caller's CPU comes last: it would take that CPU. */
static int choose_idle(struct cpu_share cpus)
{
    int nearest = workers_nearest(), best = NO_WORKER;
    for (int i = (int)cpus.first; i < (int)(cpus.first + cpus.count); i++) {
        enum state state = workers.threads[i].state;
        if (state == SPINNING && i != nearest)
            return i;
        if (state != BUSY && (best == NO_WORKER || best == nearest))
            best = i;
    }
    return best;
}

static void poke(unsigned worker)
{
    if (!workers.threads[worker].is_poked)
        workers.threads[worker].is_poked = true;
    worker_wake(worker);
}

void workers_poke(struct cpu_share cpus)
{
    cpus.count = workers_start(cpus);
    int chosen = cpus.count ? choose_idle(cpus) : NO_WORKER;
    if (chosen != NO_WORKER)
        poke(chosen);
    else
        for (unsigned i = 0; i < cpus.count; i++)
            poke(cpus.first + i);
}

void workers_watch(void)
{
    while (workers.watcher == NO_WORKER) {
        struct cpu_share all = {0, workers.count};
        int chosen = all.count ? choose_idle(all) : NO_WORKER;
        if (chosen == NO_WORKER) {
            workers_poke(all);
            return;
        }
        if (!atomic_compare_exchange_strong(&workers.watcher, &(int){NO_WORKER}, chosen))
            return;
        worker_wake(chosen);
        /* It may have begun a long command since it was chosen. */
        if (workers.threads[chosen].state == BUSY)
            atomic_compare_exchange_strong(&workers.watcher, &chosen, NO_WORKER);
    }
}

void workers_end_watch(void)
{
    atomic_compare_exchange_strong(&workers.watcher, &(int){own_index}, NO_WORKER);
}
