/* A command-queue. */
#pragma once
#include "runtime/core/context.h"

/* Of a priority or a throttle. The values are those of the API, in which a higher one is less. */
enum hint {
    HINT_HIGH = CL_QUEUE_PRIORITY_HIGH_KHR,
    HINT_MEDIUM = CL_QUEUE_PRIORITY_MED_KHR,
    HINT_LOW = CL_QUEUE_PRIORITY_LOW_KHR
};

struct _cl_command_queue {
    struct object object;
    cl_context context;  /* held */
    cl_device_id device; /* held */
    _Atomic cl_command_queue_properties flags;
    enum hint priority, throttle;
    cl_uint size;                /* of a queue on the device */
    _Atomic uint64_t used_bytes; /* of that size */
    struct given_properties properties;
    struct list context_link;
    struct schedule schedule;
};

/* NULL if memory is short. */
cl_command_queue queue_create(cl_context context, cl_device_id device, cl_command_queue_properties flags);

/* Waits for the context's commands that say they use these bytes. A kernel can use any address without saying
 * so, and so kernels and host functions keep the bytes' owner alive until they have finished. */
void context_outlast_commands(cl_context context, struct object *owner, const struct box *bytes);

/* The default queue on a device of the context, with a hold for the caller to drop. NULL if there is none. */
cl_command_queue queue_hold_default(cl_context context, cl_device_id device);
void queue_set_default(cl_command_queue queue);

/* Makes the queue the default unless there is one. Returns that other one, with a reference, or NULL. */
cl_command_queue queue_offer_default(cl_command_queue queue);
