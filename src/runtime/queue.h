/* A command-queue. */
#pragma once
#include "runtime/context.h"

struct _cl_command_queue {
    struct object object;
    cl_context context;  /* held */
    cl_device_id device; /* held */
    _Atomic cl_command_queue_properties flags;
    cl_uint size;                /* of a queue on the device */
    _Atomic uint64_t used_bytes; /* of that size */
    struct given_properties properties;
    struct list context_link;
    struct schedule schedule;
};

/* NULL if memory is short. */
cl_command_queue queue_create(cl_context context, cl_device_id device, cl_command_queue_properties flags);

/* Waits for the commands that are in any of the context's queues now. */
void context_finish(cl_context context);

/* The default queue on a device of the context, with a hold for the caller to drop. NULL if there is none. */
cl_command_queue queue_hold_default(cl_context context, cl_device_id device);
void queue_set_default(cl_command_queue queue);

/* Makes the queue the default unless there is one. Returns that other one, with a reference, or NULL. */
cl_command_queue queue_offer_default(cl_command_queue queue);
