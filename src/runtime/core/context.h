/* A context: some devices, and where their errors are reported. */
#pragma once
#include "runtime/core/schedule.h"
#include "runtime/objects/destructors.h"
#include "runtime/objects/device.h"
#include "runtime/objects/shared_memory.h"
#include "util/short_lock.h"
#include "util/thread.h"

typedef void context_notify(const char *message, const void *detail, size_t detail_size, void *user_data);

struct _cl_context {
    struct object object;
    cl_device_id *devices; /* held, each once */
    cl_uint device_count;
    cl_context_properties *properties;
    size_t properties_size; /* in bytes */
    context_notify *notify;
    void *notify_data;
    bool clears_local_memory;   /* before each work-group */
    bool clears_private_memory; /* it is cleared anyway, but then kernels may count on that */
    struct destructors destructors;
    storage_owner page_owner;
    struct shared_memory shared_memory;
    struct schedule user_events;
    struct failures failures;
    struct short_lock lock;                  /* guards the next two */
    struct list queues;                      /* not held */
    cl_command_queue *default_device_queues; /* one for each device, or NULL; not held */
};

/* Copies both arrays. NULL if memory is short. */
cl_context context_create(const cl_device_id *devices, cl_uint device_count,
                          const cl_context_properties *properties, size_t properties_size);

/* Where the device is among the context's, or device_count. */
cl_uint context_device_index(cl_context context, cl_device_id device);

/* False for a handle that is no device, too. */
bool context_has_device(cl_context context, cl_device_id device);
