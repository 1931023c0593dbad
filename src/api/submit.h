/* The one path by which a command is enqueued or recorded.
 *
 *     const struct submission to = submission(queue, blocking, wait_count, wait_list, event);
 *     cl_int status = submission_check(&to);
 *     ... check the other arguments against to.queue->context, and build the command ...
 *     return submit(&to, &copy->command); */
#pragma once
#include "runtime/core/command.h"
#include "runtime/core/queue.h"

/* Where a clCommand*KHR call receives the command that was built for it. */
struct recording {
    struct command *command;
};

struct submission {
    cl_command_queue queue; /* when recording, the command-buffer's */
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
    bool blocking;
    struct recording *recording; /* NULL unless this is a clCommand*KHR call */
};

static inline struct submission submission(cl_command_queue queue, bool blocking, cl_uint wait_count,
                                           const cl_event *wait_list, cl_event *event)
{
    return (struct submission){queue, wait_count, wait_list, event, blocking, NULL};
}

/* Checks that it is a queue, and one on the host. */
cl_int check_host_queue(cl_command_queue queue);

/* Checks the queue and the wait list. */
cl_int submission_check(const struct submission *to);

/* For the few calls that refuse a wait list with an event that has already failed. */
cl_int check_none_failed(const struct submission *to);

/* Checks each event of a list. `invalid` is the code for a handle that is no event. */
cl_int check_events(cl_context context, cl_int invalid, cl_uint count, const cl_event *events);

/* For the end of a wait that covers a command which failed with this status, since that may have no event. */
cl_int report_fault(cl_context context, cl_int fault);

/* Takes the command, even when it fails. A NULL command gives CL_OUT_OF_HOST_MEMORY. */
cl_int submit(const struct submission *to, struct command *command);
