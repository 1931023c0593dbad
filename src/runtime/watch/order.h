/* Finds commands that conflict and that nothing orders, however they happen to run.
 *
 * One command comes after another if a chain of wait lists, queues, barriers and semaphores leads to it, or
 * if the host knew that the other had finished before it let this one go: by enqueueing it, or by setting a
 * user event that it comes after. The host's threads count as one, since what orders them cannot be seen. */
#pragma once
#include "runtime/watch/access.h"

/* Counts the operations as they start, from 1. */
typedef uint64_t operation_id;

struct operation {
    struct call_site site;
    struct accesses accesses;
    const void *queue;
    uint64_t number;    /* in that queue */
    bool follows_queue; /* it comes after every earlier command there */
    bool is_barrier;

    /* The rest is order.c's. Times count what the host does. */
    uint64_t enqueued_at, let_go_at, known_at;
    operation_id horizon; /* those before it were known to have finished when this one was enqueued */
    uint64_t mark;        /* of the last walk that reached it */
    size_t earlier_count;
    operation_id *earlier; /* those that it directly follows */
    struct span *spans;    /* of the accesses, which they number */
    struct span_set {
        struct span *tree;
        size_t count;
    } by_writing[2]; /* those that only read, and the rest */
};

/* For a command that is being enqueued. The caller fills in the rest. NULL if memory is short. */
struct operation *operation_create(void);
void operation_destroy(struct operation *operation);

/* Takes the operation of a command that is about to run, and reports a conflict with one that started
 * earlier. Here and below, an id of 0 stands for none. */
operation_id order_start(struct operation *operation, const operation_id *awaited, size_t awaited_count);

/* Stands for a user event that is being set. */
operation_id order_set_user_event(void);

/* The host has learned that this has finished, or the commands of a queue whose numbers are below `end`. */
void order_learn(operation_id id);
void order_learn_queue(const void *queue, uint64_t end);

/* These bytes are no longer the memory that earlier commands used: through this owner, or for NULL in any
 * way. */
void order_forget(const struct box *bytes, const void *owner);
