/* A binary semaphore. A signal and the wait that pairs with it share a gate: a hidden user event, which the
 * one completes and the other depends on. Either may be enqueued first. */
#pragma once
#include "runtime/event.h"

enum semaphore_side { SEMAPHORE_SIGNAL = 1, SEMAPHORE_WAIT = 2 };

struct _cl_semaphore_khr {
    struct object object;
    cl_context context; /* held */
    cl_device_id device;
    cl_properties properties[6]; /* the type, a list of one device, and the end */
    size_t properties_size;      /* in bytes */
    atomic_bool is_signalled;

    /* Guarded by the context's lock. */
    cl_event gate;  /* of the pair that is being enqueued, with a reference; or NULL */
    unsigned sides; /* of that pair, that are enqueued */
};

/* NULL if memory is short. */
cl_semaphore_khr semaphore_create(cl_context context, cl_device_id device);

cl_int semaphores_enqueue(cl_command_queue queue, enum semaphore_side side, cl_uint count,
                          const cl_semaphore_khr *semaphores, cl_uint wait_count, const cl_event *wait_list,
                          cl_event *event);
