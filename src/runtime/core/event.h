/* An event: the status of a command, and its node in the graph of dependencies. */
#pragma once
#include "runtime/core/queue.h"
#include "runtime/watch/order.h"

/* One event's wait for another. It lies in the waiting event, and is listed in the awaited one. */
struct dependency {
    cl_event source; /* NULL once it is met */
    cl_event dependent;
    struct dependency *next;
    bool passes_failure; /* false for the wait that a barrier implies */
};

enum moment { MOMENT_QUEUED, MOMENT_SUBMITTED, MOMENT_STARTED, MOMENT_ENDED, MOMENT_COMPLETED, MOMENT_COUNT };

/* Until it completes, an event has a hold on itself if it has a command or dependents. Fields from `status`
 * on are guarded by the schedule's lock, though `status` may be read without it. */
struct _cl_event {
    struct object object;
    cl_context context;
    struct schedule *schedule;       /* its queue is held, or for a user event the context */
    struct command *_Atomic command; /* NULL once it has run */
    cl_command_type type;
    bool has_handle; /* its status can be seen, by the application or a blocking call */
    bool is_profiled;
    bool spans_queues, hides_times; /* these only change what queries answer */
    cl_uint dependency_count;

    _Atomic cl_int status;
    uint64_t number; /* in its queue */
    struct list unfinished_link, ready_link;
    cl_uint unmet;
    cl_uint first_unmet;   /* no dependency before this one is unmet */
    bool waits_for_turn;   /* one of `unmet` is for becoming the oldest in the queue */
    bool follows_all;      /* it depends, perhaps indirectly, on everything older in the queue */
    bool has_failed_input; /* so its command is skipped */
    bool has_sleeper;
    bool is_call;                 /* its command calls the application */
    bool lacks_thread;            /* for that, so it fails */
    bool reports_queue;           /* a wait for it reports the fault of any earlier command in its queue */
    struct fault fault;           /* its own, and those that it comes after. Fixed once it has finished */
    struct fault_numbers covered; /* those of its queue's that a wait for it reports */
    struct dependency *dependents;
    struct callback *callbacks;
    uint64_t times[MOMENT_COUNT];
    operation_id operation; /* for the checks of the API. Set before it finishes */
    struct dependency dependencies[];
};

/* Both give NULL if memory is short. The first leaves the dependencies to be filled in. */
cl_event event_create(cl_command_queue queue, struct command *command, cl_uint dependency_count,
                      bool has_reference);
cl_event event_create_user(cl_context context);

static inline bool event_is_finished(cl_event event)
{
    return atomic_load_explicit(&event->status, memory_order_acquire) <= CL_COMPLETE;
}

/* Whether a command comes after every earlier one of its queue. */
static inline bool event_follows_queue(cl_event event, cl_uint wait_count, bool is_in_order)
{
    bool is_fence = event->type == CL_COMMAND_MARKER || event->type == CL_COMMAND_BARRIER;
    return is_in_order || (is_fence && wait_count == 0);
}
