/* Runs a family depth first. Each thread keeps a stack of its own, and shares half when nothing is shared. */
#include "runtime/launch/family.h"
#include "runtime/core/error.h"
#include "runtime/launch/device_event.h"
#include "runtime/launch/ndrange.h"
#include "runtime/variants/executable.h"
#include "util/blocks.h"
#include "util/clock.h"
#include <sched.h>
#include <stdlib.h>

enum {
    WIDE_COST_PER_CPU = 25 * MICROSECOND, /* above this, a child is worth all CPUs to itself */
    SPIN_TIME = 50 * MICROSECOND,
};

static void push(struct child_stack *stack, struct child *child)
{
    child->next = stack->top;
    *stack = (struct child_stack){child, stack->count + 1};
}

static struct child *pop(struct child_stack *stack)
{
    struct child *child = stack->top;
    *stack = (struct child_stack){child->next, stack->count - 1};
    return child;
}

void brood_add(struct brood *brood, struct child *child)
{
    child->next = atomic_load_explicit(&brood->newest, memory_order_relaxed);
    while (!atomic_compare_exchange_weak(&brood->newest, &child->next, child)) {
    }
}

/* The oldest ends on top, so siblings start in the order in which they were enqueued. */
static void push_brood(struct child_stack *stack, const struct brood *brood)
{
    for (struct child *child = brood->newest, *next; child; child = next) {
        next = child->next;
        push(stack, child);
    }
}

void child_destroy(struct child *child)
{
    atomic_fetch_sub_explicit(&child->queue->used_bytes, child->queue_bytes, memory_order_relaxed);
    block_free(child, child->size);
}

static cl_int launch(struct family *family, struct grid *grid)
{
    cl_int status = grid_prepare(grid, family->context);
    return status == CL_SUCCESS ? grid_run(grid, family->cpus, family->context) : status;
}

static void run_child(struct family *family, struct child *child, struct child_stack *own)
{
    if (child->wait_count && !device_events_admit(family, child))
        return;
    struct device_event *event =
        child->event && device_event_start(family, child->event) ? child->event : NULL;
    struct brood brood = {family, event ? event : child->scope, NULL};
    child->grid.brood = &brood;
    cl_int status =
        child->status == CL_SUCCESS && child->grid.routine ? launch(family, &child->grid) : child->status;
    child_destroy(child);
    if (status != CL_SUCCESS)
        family->status = status;
    if (brood.scope)
        device_event_leave(&brood, status, event);
    push_brood(own, &brood);
}

/* ---- Several threads ---- */

static void share_half(struct family *family, struct child_stack *own)
{
    pthread_mutex_lock(&family->share_lock);
    if (!family->shared.count) {
        size_t kept = (own->count + 1) / 2;
        struct child *last = own->top;
        for (size_t i = 1; i < kept; i++)
            last = last->next;
        family->shared = (struct child_stack){last->next, own->count - kept};
        last->next = NULL;
        own->count = kept;
        family->has_shared = true;
        pthread_cond_signal(&family->has_news);
    }
    pthread_mutex_unlock(&family->share_lock);
}

/* Waits for children for as long as a busy thread may yet share some. */
static struct child_stack take_shared(struct family *family)
{
    family->busy_threads--;
    for (uint64_t end = clock_now() + SPIN_TIME;
         !family->has_shared && family->busy_threads && clock_now() < end;)
        sched_yield();
    pthread_mutex_lock(&family->share_lock);
    while (!family->shared.count && family->busy_threads)
        pthread_cond_wait(&family->has_news, &family->share_lock);
    struct child_stack taken = family->shared;
    family->shared = (struct child_stack){0};
    family->has_shared = false;
    if (taken.count)
        family->busy_threads++;
    else
        pthread_cond_broadcast(&family->has_news);
    pthread_mutex_unlock(&family->share_lock);
    return taken;
}

static bool is_wide(const struct family *family, const struct child *child)
{
    return child->grid.routine && launch_group_count(child->grid.launch) >= family->cpus.count &&
           grid_cost(&child->grid) > (uint64_t)WIDE_COST_PER_CPU * family->cpus.count;
}

static void set_aside(struct family *family, struct child *child)
{
    pthread_mutex_lock(&family->share_lock);
    push(&family->wide, child);
    pthread_mutex_unlock(&family->share_lock);
}

static void work(void *data, uint64_t first, uint64_t end)
{
    (void)first, (void)end;
    struct family *family = data;
    family->busy_threads++;
    for (struct child_stack own; (own = take_shared(family)).count;) {
        while (own.count) {
            if (own.count > 1 && !atomic_load_explicit(&family->has_shared, memory_order_relaxed))
                share_half(family, &own);
            struct child *child = pop(&own);
            if (is_wide(family, child))
                set_aside(family, child);
            else
                run_child(family, child, &own);
        }
    }
}

/* Narrow children run side by side, a thread each. Wide ones, and an only child, get the whole pool. */
static void run_descendants(struct family *family, struct child_stack own)
{
    while (own.count) {
        if (own.count == 1 || family->cpus.count == 1) {
            run_child(family, pop(&own), &own);
            continue;
        }
        family->shared = own;
        family->has_shared = true;
        own = (struct child_stack){0};
        const struct cpu_plan plan = cpu_plan_for_cost(0, family->cpus.count);
        pool_run(family->cpus, &(struct range){work, family, family->cpus.count, 1}, &plan);
        while (family->wide.count)
            run_child(family, pop(&family->wide), &own);
    }
}

cl_int family_run(const struct grid *root, struct execution *execution)
{
    cl_context context = execution->queue->context;
    struct family family = {
        .executable = root->routine->executable,
        .context = context,
        .default_queue = queue_hold_default(context, execution->queue->device),
        .cpus = execution->cpus,
        .event_lock = PTHREAD_MUTEX_INITIALIZER,
        .share_lock = PTHREAD_MUTEX_INITIALIZER,
        .has_news = PTHREAD_COND_INITIALIZER,
    };
    struct brood brood = {.family = &family};
    const struct grid grid = {root->routine, root->launch, root->local_bytes, &brood, root->settled};
    family.status = grid_run(&grid, family.cpus, context);
    execution->end_time = clock_now();

    struct child_stack children = {0};
    push_brood(&children, &brood);
    run_descendants(&family, children);
    if (device_events_destroy(&family) && family.status == CL_SUCCESS)
        family.status = FAIL(context, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                             "a child of kernel %s waits for an event that can never complete",
                             routine_name(grid.routine));
    if (family.default_queue)
        object_drop(&family.default_queue->object);
    return family.status;
}
