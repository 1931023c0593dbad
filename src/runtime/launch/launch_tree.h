/* Device-side enqueue: the descendants of one kernel that the host launched.
 *
 * A child is a launch record like any other, and runs on the same pool. Its event, if it has one, completes
 * when it and all its descendants have. A child without an event leaves nothing behind once it has run,
 * so a chain of any length takes constant memory. */
#pragma once
#include "runtime/core/command.h"
#include "runtime/core/queue.h"
#include "runtime/launch/grid.h"

/* A kernel or a marker that a kernel has enqueued. */
struct child {
    struct child *next;
    struct grid grid;            /* its kernel is NULL for a marker */
    struct device_event *event;  /* or NULL */
    struct device_event *scope;  /* of the nearest ancestor that has an event, or NULL */
    struct device_event **waits; /* retained */
    uint32_t wait_count;
    cl_int status; /* negative once something that it waits for has failed */
    cl_command_queue queue;
    uint32_t queue_bytes, size;
    _Alignas(LAUNCH_ALIGNMENT) char memory[]; /* the record, its bindings, the block literal and the waits */
};

struct child_stack {
    struct child *top;
    size_t count;
};

struct launch_tree {
    const struct grid *root;
    struct executable *executable;
    cl_context context;
    cl_command_queue default_queue; /* held, or NULL */
    struct cpu_share cpus;
    _Atomic cl_int status;

    pthread_mutex_t event_lock; /* guards the next three and all events */
    struct event_slab *slabs;
    struct device_event *free_events;
    uint32_t event_capacity;

    pthread_mutex_t share_lock; /* guards the rest, by which threads share out children */
    pthread_cond_t has_news;
    struct child_stack shared, wide;
    atomic_bool has_shared;
    atomic_uint busy_threads;
};

/* What a running kernel has enqueued or made ready. None of it starts before the kernel ends. */
struct pending_children {
    struct launch_tree *tree;
    struct device_event *scope;
    struct child *_Atomic newest;
};

void pending_children_add(struct pending_children *pending, struct child *child);

/* Frees a child and its place in its queue. */
void child_destroy(struct child *child);

/* Runs a kernel that may enqueue, and then all its descendants. Reports its failure. */
cl_int launch_tree_run(const struct grid *root, struct execution *execution);
