/* Runs a tree depth first. Each thread keeps a stack of its own, and shares half when nothing is shared. */
#include "runtime/launch/launch_tree.h"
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

void pending_children_add(struct pending_children *pending, struct child *child)
{
    child->next = atomic_load_explicit(&pending->newest, memory_order_relaxed);
    while (!atomic_compare_exchange_weak(&pending->newest, &child->next, child)) {
    }
}

/* The oldest ends on top, so siblings start in the order in which they were enqueued. */
static void push_pending(struct child_stack *stack, const struct pending_children *pending)
{
    for (struct child *child = pending->newest, *next; child; child = next) {
        next = child->next;
        push(stack, child);
    }
}

void child_destroy(struct child *child)
{
    atomic_fetch_sub_explicit(&child->queue->used_bytes, child->queue_bytes, memory_order_relaxed);
    block_free(child, child->size);
}

static cl_int launch(struct launch_tree *tree, struct grid *grid)
{
    cl_int status = grid_prepare(grid, tree->context);
    return status == CL_SUCCESS ? grid_run(grid, tree->cpus, tree->context) : status;
}

static void run_child(struct launch_tree *tree, struct child *child, struct child_stack *own)
{
    if (child->wait_count && !device_events_admit(tree, child))
        return;
    struct device_event *event = child->event && device_event_start(tree, child->event) ? child->event : NULL;
    struct pending_children pending = {tree, event ? event : child->scope, NULL};
    child->grid.pending = &pending;
    cl_int status =
        child->status == CL_SUCCESS && child->grid.kernel ? launch(tree, &child->grid) : child->status;
    child_destroy(child);
    if (status != CL_SUCCESS)
        tree->status = status;
    if (pending.scope)
        device_event_leave(&pending, status, event);
    push_pending(own, &pending);
}

/* ---- Several threads ---- */

static void share_half(struct launch_tree *tree, struct child_stack *own)
{
    pthread_mutex_lock(&tree->share_lock);
    if (!tree->shared.count) {
        size_t kept = (own->count + 1) / 2;
        struct child *last = own->top;
        for (size_t i = 1; i < kept; i++)
            last = last->next;
        tree->shared = (struct child_stack){last->next, own->count - kept};
        last->next = NULL;
        own->count = kept;
        tree->has_shared = true;
        pthread_cond_signal(&tree->has_news);
    }
    pthread_mutex_unlock(&tree->share_lock);
}

/* Waits for children for as long as a busy thread may yet share some. */
static struct child_stack take_shared(struct launch_tree *tree)
{
    tree->busy_threads--;
    for (uint64_t end = clock_now() + SPIN_TIME;
         !tree->has_shared && tree->busy_threads && clock_now() < end;)
        sched_yield();
    pthread_mutex_lock(&tree->share_lock);
    while (!tree->shared.count && tree->busy_threads)
        pthread_cond_wait(&tree->has_news, &tree->share_lock);
    struct child_stack taken = tree->shared;
    tree->shared = (struct child_stack){0};
    tree->has_shared = false;
    if (taken.count)
        tree->busy_threads++;
    else
        pthread_cond_broadcast(&tree->has_news);
    pthread_mutex_unlock(&tree->share_lock);
    return taken;
}

static bool is_wide(const struct launch_tree *tree, const struct child *child)
{
    return child->grid.kernel && launch_group_count(child->grid.launch) >= tree->cpus.count &&
           grid_cost(&child->grid) > (uint64_t)WIDE_COST_PER_CPU * tree->cpus.count;
}

static void set_aside(struct launch_tree *tree, struct child *child)
{
    pthread_mutex_lock(&tree->share_lock);
    push(&tree->wide, child);
    pthread_mutex_unlock(&tree->share_lock);
}

static void work(void *data, uint64_t first, uint64_t end)
{
    (void)first, (void)end;
    struct launch_tree *tree = data;
    tree->busy_threads++;
    for (struct child_stack own; (own = take_shared(tree)).count;) {
        while (own.count) {
            if (own.count > 1 && !atomic_load_explicit(&tree->has_shared, memory_order_relaxed))
                share_half(tree, &own);
            struct child *child = pop(&own);
            if (is_wide(tree, child))
                set_aside(tree, child);
            else
                run_child(tree, child, &own);
        }
    }
}

/* Narrow children run side by side, a thread each. Wide ones, and an only child, get the whole pool. */
static void run_descendants(struct launch_tree *tree, struct child_stack own)
{
    while (own.count) {
        if (own.count == 1 || tree->cpus.count == 1) {
            run_child(tree, pop(&own), &own);
            continue;
        }
        tree->shared = own;
        tree->has_shared = true;
        own = (struct child_stack){0};
        const struct cpu_plan plan = cpu_plan_for_cost(0, tree->cpus.count);
        pool_run(tree->cpus, &(struct range){work, tree, tree->cpus.count, 1}, &plan);
        while (tree->wide.count)
            run_child(tree, pop(&tree->wide), &own);
    }
}

cl_int launch_tree_run(const struct grid *root, struct execution *execution)
{
    cl_context context = execution->queue->context;
    struct launch_tree tree = {
        .root = root,
        .executable = root->kernel->executable,
        .context = context,
        .default_queue = queue_hold_default(context, execution->queue->device),
        .cpus = execution->cpus,
        .event_lock = PTHREAD_MUTEX_INITIALIZER,
        .share_lock = PTHREAD_MUTEX_INITIALIZER,
        .has_news = PTHREAD_COND_INITIALIZER,
    };
    struct pending_children pending = {.tree = &tree};
    const struct grid grid = {root->kernel, root->launch, root->local_bytes, &pending, root->settled, NULL};
    tree.status = grid_run(&grid, tree.cpus, context);
    execution->end_time = clock_now();

    struct child_stack children = {0};
    push_pending(&children, &pending);
    run_descendants(&tree, children);
    if (device_events_destroy(&tree) && tree.status == CL_SUCCESS)
        tree.status =
            FAIL(context, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                 "a child of kernel %s waits for an event that can never complete", grid.kernel->name);
    if (tree.default_queue)
        object_drop(&tree.default_queue->object);
    return tree.status;
}
