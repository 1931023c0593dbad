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
    SPIN_TIME = 100 * MICROSECOND, /* after work: a few times what sleeping and waking would cost */
    WATCH_PERIOD = 250 * MICROSECOND,
    TASK_GRACE = 100 * MICROSECOND,    /* past its deadline: a thread of its own should notice first */
    TASK_WATCH_TIME = 5 * MILLISECOND, /* after a watched task, another is likely to follow */
    FIRST_IDLE = -2,                   /* the watcher, while every worker is busy */
};

/* In order of how soon the worker can start on something new. */
enum state { SPINNING, SLEEPING, BUSY };

struct worker_thread {
    alignas(2 * CACHE_LINE) struct worker_task *_Atomic offer;
    atomic_uint state;
    atomic_bool is_poked;
    int cpu; /* or -1 if it is not pinned */
    struct neighbours neighbours;

    /* A slot for a watched task, mostly used from this worker's CPU. */
    alignas(2 * CACHE_LINE) struct worker_task *_Atomic watched;
    _Atomic uint64_t deadline;
    _Atomic struct cpu_share watched_cpus;
};

static struct {
    pthread_mutex_t start_lock;
    struct worker_thread *_Atomic threads;
    atomic_uint count;                       /* that have started */
    atomic_short worker_of_cpu[CPU_SETSIZE]; /* plus 1 */
    command_source *_Atomic source;
    alignas(CACHE_LINE) atomic_int watcher;
} workers = {.start_lock = PTHREAD_MUTEX_INITIALIZER, .watcher = NO_WORKER};

static _Thread_local int own_index = NO_WORKER;

static int choose_idle(struct cpu_share cpus);
static void appoint_watcher(int predecessor, struct cpu_share cpus);
static bool wake(unsigned worker);

/* ---- On a worker ---- */

static bool is_watcher(void)
{
    return workers.watcher == own_index;
}

/* `since` also counts those whose deadline was no earlier, although they are gone. */
static bool has_watched_tasks(uint64_t since)
{
    for (unsigned i = 0, count = workers.count; i < count; i++)
        if (workers.threads[i].watched || workers.threads[i].deadline >= since)
            return true;
    return false;
}

static void pass_watch(void)
{
    appoint_watcher(own_index, (struct cpu_share){0, workers.count});
}

/* Runs an overdue task, or passes the watch to a worker that may. Returns whether it did either. */
static bool look_at_tasks(uint64_t now)
{
    for (unsigned i = 0, count = workers.count; i < count; i++) {
        struct worker_thread *slot = &workers.threads[i];
        struct worker_task *task = slot->watched;
        if (!task || now < slot->deadline + TASK_GRACE)
            continue;
        struct cpu_share cpus = slot->watched_cpus;
        if (own_index - cpus.first >= cpus.count) {
            if (choose_idle(cpus) == NO_WORKER)
                continue;
            appoint_watcher(own_index, cpus);
            return true;
        }
        if (atomic_compare_exchange_strong(&slot->watched, &task, NULL)) {
            pass_watch();
            task->run(task, own_index);
            return true;
        }
    }
    return false;
}

static bool has_request(struct worker_thread *self)
{
    return self->offer || self->is_poked;
}

/* Returns true when it is time for the watcher's next look, and false when there is a request. */
static bool idle(struct worker_thread *self, bool should_spin, uint64_t last_look)
{
    self->state = SPINNING;
    if (workers.watcher == FIRST_IDLE)
        atomic_compare_exchange_strong(&workers.watcher, &(int){FIRST_IDLE}, own_index);
    struct spin spin = {.limit = should_spin ? SPIN_TIME : 0};
    while (!has_request(self)) {
        if (spin_again(&spin))
            continue;
        self->state = SLEEPING;
        bool is_watching = is_watcher();
        uint64_t waited = clock_now() - last_look;
        if (is_watching && waited >= WATCH_PERIOD)
            return true;
        if (!has_request(self))
            futex_wait(&self->state, SLEEPING, is_watching ? WATCH_PERIOD - waited : 0);
        /* It may have been woken for an offer that came too late. More are likely to follow. */
        if (self->state == SPINNING && !is_watcher())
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
    thread_is_private = true;
    if (self->cpu >= 0)
        pin(self->cpu);

    uint64_t last_look = 0;
    for (bool has_worked = false;;) {
        bool is_look_due = idle(self, has_worked, last_look);
        self->state = BUSY;
        struct worker_task *task = atomic_exchange(&self->offer, NULL);
        if (task) {
            if (is_watcher() && has_watched_tasks(UINT64_MAX))
                pass_watch();
            if (self->is_poked) /* the task may be long */
                workers_poke((struct cpu_share){0, workers.count});
            task->run(task, own_index);
        }
        bool is_poked = self->is_poked && atomic_exchange(&self->is_poked, false);
        bool is_looking = is_watcher() && clock_now() - last_look >= WATCH_PERIOD;
        has_worked = !is_look_due;
        if (is_poked || is_looking) {
            has_worked |= workers.source(own_index, is_poked);
            last_look = clock_now();
        }
        if (is_looking && is_watcher())
            has_worked |= look_at_tasks(last_look);
    }
    return NULL;
}

/* ---- Starting ---- */

/* The child has none of the threads. It starts its own. */
static void forget_after_fork(void)
{
    pthread_mutex_init(&workers.start_lock, NULL);
    free(workers.threads);
    workers.threads = NULL;
    workers.count = 0;
    workers.watcher = own_index = NO_WORKER;
    memset((void *)workers.worker_of_cpu, 0, sizeof workers.worker_of_cpu);
}

AT_LOAD static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, forget_after_fork);
}

/* Called with no lock, since it may load a library. */
static void place_workers(unsigned count)
{
    struct place *places = malloc(count * sizeof *places);
    struct worker_thread *threads =
        places ? aligned_alloc(alignof(struct worker_thread), count * sizeof *threads) : NULL;
    bool should_pin = threads && topology_find_places(places, count, false);
    for (unsigned i = 0; threads && i < count; i++) {
        threads[i] = (struct worker_thread){.cpu = should_pin ? (int)places[i].cpu : -1,
                                            .neighbours = topology_neighbours(places, count, i)};
        if (should_pin)
            workers.worker_of_cpu[places[i].cpu] = (short)(i + 1);
    }
    free(places);
    if (!atomic_compare_exchange_strong(&workers.threads, &(struct worker_thread *){NULL}, threads))
        free(threads);
}

static void start_missing(void)
{
    unsigned wanted = machine()->cpu_count;
    if (!workers.threads)
        place_workers(wanted);
    pthread_mutex_lock(&workers.start_lock);
    unsigned count = workers.count;
    while (workers.threads && count < wanted && thread_start(work, &workers.threads[count]))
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

const struct neighbours *worker_neighbours(unsigned worker)
{
    return &workers.threads[worker].neighbours;
}

/* A worker becomes busy before it looks for an offer, so one that is not busy after the offer will see it. */
enum offer_outcome worker_offer(unsigned worker, struct worker_task *task)
{
    struct worker_thread *thread = &workers.threads[worker];
    if (!atomic_compare_exchange_strong(&thread->offer, &(struct worker_task *){NULL}, task))
        return OFFER_REFUSED;
    return !wake(worker) && thread->state == BUSY && thread->offer == task ? OFFER_PENDING : OFFER_ACCEPTED;
}

bool worker_withdraw(unsigned worker, struct worker_task *task)
{
    struct worker_thread *thread = &workers.threads[worker];
    return thread->offer == task && atomic_compare_exchange_strong(&thread->offer, &task, NULL);
}

/* True if it was asleep. */
static bool wake(unsigned worker)
{
    atomic_uint *state = &workers.threads[worker].state;
    if (*state != SLEEPING || !atomic_compare_exchange_strong(state, &(unsigned){SLEEPING}, SPINNING))
        return false;
    futex_wake(state);
    return true;
}

int workers_watch_task(struct worker_task *task, struct cpu_share cpus, int hint, uint64_t deadline)
{
    unsigned count = workers.count,
             index = hint != NO_WORKER ? (unsigned)hint : (unsigned)sched_getcpu() % count;
    for (unsigned tries = 0; tries < count; tries++, index = index + 1 < count ? index + 1 : 0) {
        struct worker_thread *slot = &workers.threads[index];
        if (slot->watched)
            continue;
        /* If two threads meet here, the winner may have the loser's values. That only mistimes the help. */
        atomic_store_explicit(&slot->deadline, deadline, memory_order_relaxed);
        atomic_store_explicit(&slot->watched_cpus, cpus, memory_order_relaxed);
        if (atomic_compare_exchange_strong(&slot->watched, &(struct worker_task *){NULL}, task)) {
            workers_watch();
            return (int)index;
        }
    }
    return NO_WORKER;
}

bool workers_unwatch_task(int slot, struct worker_task *task)
{
    return atomic_compare_exchange_strong(&workers.threads[slot].watched, &task, NULL);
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
    wake(worker);
}

void workers_poke(struct cpu_share cpus)
{
    cpus.count = workers_start(cpus);
    for (int chosen; (chosen = choose_idle(cpus)) != NO_WORKER;) {
        poke(chosen);
        /* It may have begun something long since it was chosen. */
        if (workers.threads[chosen].state != BUSY || !workers.threads[chosen].is_poked)
            return;
    }
    for (unsigned i = 0; i < cpus.count; i++)
        poke(cpus.first + i);
}

/* Gives the watch to an idle worker of the share, or else to the first anywhere that becomes idle. */
static void appoint_watcher(int predecessor, struct cpu_share cpus)
{
    while (atomic_compare_exchange_strong(&workers.watcher, &predecessor, FIRST_IDLE)) {
        int chosen = choose_idle(cpus);
        if (chosen == NO_WORKER && cpus.count < workers.count)
            chosen = choose_idle((struct cpu_share){0, workers.count});
        if (chosen == NO_WORKER ||
            !atomic_compare_exchange_strong(&workers.watcher, &(int){FIRST_IDLE}, chosen))
            return;
        wake(chosen);
        /* It may have begun a long command since it was chosen. */
        if (workers.threads[chosen].state != BUSY)
            return;
        predecessor = chosen;
    }
}

void workers_watch(void)
{
    if (workers.watcher == NO_WORKER)
        appoint_watcher(NO_WORKER, (struct cpu_share){0, workers.count});
}

void workers_end_watch(bool will_be_busy)
{
    if (!is_watcher() || !atomic_compare_exchange_strong(&workers.watcher, &(int){own_index}, NO_WORKER))
        return;
    if (will_be_busy && has_watched_tasks(UINT64_MAX))
        workers_watch();
    else if (!will_be_busy && has_watched_tasks(clock_now() - TASK_WATCH_TIME))
        atomic_compare_exchange_strong(&workers.watcher, &(int){NO_WORKER}, own_index);
}
