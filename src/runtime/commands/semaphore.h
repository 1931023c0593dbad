/* A binary semaphore. A signal and the wait that pairs with it share a gate: a hidden user event, which the
 * one completes and the other depends on. The nth signal to be enqueued pairs with the nth wait, and either
 * side may be any number ahead. */
#pragma once
#include "runtime/core/event.h"

enum semaphore_side { SEMAPHORE_SIGNAL, SEMAPHORE_WAIT };

struct _cl_semaphore_khr {
    struct object object;
    cl_context context; /* held */
    cl_device_id device;
    cl_properties properties[6]; /* the type, a list of one device, and the end */
    size_t properties_size;      /* in bytes */
    atomic_bool is_signalled;

    /* Guarded by the context's lock. */
    struct list gates;         /* held, oldest first, by their `ready_link`: those that have only one side */
    enum semaphore_side ahead; /* that side */
};

/* NULL if memory is short. */
cl_semaphore_khr semaphore_create(cl_context context, cl_device_id device);

cl_int semaphores_enqueue(cl_command_queue queue, enum semaphore_side side, cl_uint count,
                          const cl_semaphore_khr *semaphores, cl_uint wait_count, const cl_event *wait_list,
                          cl_event *event);
