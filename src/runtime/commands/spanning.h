/* One command that takes its place in the order of several queues. */
#pragma once
#include "runtime/core/queue.h"

/* Takes the command, even when it fails. It runs in the first queue, and the queues share a context. */
cl_int enqueue_across(cl_uint queue_count, const cl_command_queue *queues, struct command *command,
                      cl_uint wait_count, const cl_event *wait_list, cl_event *event_out);
