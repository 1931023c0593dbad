/* The header of every object that an application holds a handle to. */
#pragma once
#include "util/common.h"
#include "weft/opencl.h"
#include <stdatomic.h>

/* Far from small numbers, so that other memory is unlikely to pass for an object. */
enum object_type {
    OBJECT_DESTROYED = 0x57ef7000,
    OBJECT_PLATFORM,
    OBJECT_DEVICE,
    OBJECT_CONTEXT,
    OBJECT_QUEUE,
    OBJECT_EVENT,
    OBJECT_MEMORY,
    OBJECT_SAMPLER,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
    OBJECT_COMMAND_BUFFER,
    OBJECT_MUTABLE_COMMAND,
    OBJECT_SEMAPHORE,
    OBJECT_EXECUTABLE, /* which no application sees, like the next */
    OBJECT_ALLOCATION,
};

/* The first member, named `object`, of each struct _cl_*. An object lives while the application has a
 * reference to it or the driver has a hold on it; only references are reported. */
struct object {
    const void *dispatch; /* the loader's two words */
    void *dispatch_data;
    enum object_type type;
    atomic_uint weak_holds;  /* keep only this header, so that it can still say that it is destroyed */
    _Atomic uint64_t counts; /* references in the high half, holds in the low */
    void (*destroy)(struct object *); /* drops what the object holds, and frees it */
};

/* The list that an object was made with, for the kinds that have at most four properties. */
struct given_properties {
    cl_properties list[2 * 4 + 1];
    size_t size; /* in bytes */
};

#define OBJECT_ONE_REFERENCE (UINT64_C(1) << 32)

/* Starts with one reference and no hold. */
void object_init(struct object *object, enum object_type type, void (*destroy)(struct object *));

/* The check of every handle that comes from the application. */
static inline bool object_is(const void *handle, enum object_type type)
{
    return handle && ((const struct object *)handle)->type == type;
}

static inline cl_uint object_references(const struct object *object)
{
    return (cl_uint)(atomic_load_explicit(&object->counts, memory_order_relaxed) / OBJECT_ONE_REFERENCE);
}

/* clRetain* and clRelease*. Releasing is refused, with false, if the application has no reference left. */
static inline void object_retain(struct object *object)
{
    atomic_fetch_add_explicit(&object->counts, OBJECT_ONE_REFERENCE, memory_order_relaxed);
}

bool object_release(struct object *object);

/* Whether this thread is destroying objects because the application let go of one here and now. */
extern _Thread_local bool object_is_being_released;

/* Only for when the last reference or hold has gone. */
void object_destroy(struct object *object);

/* The driver's own uses. */
static inline void object_hold(struct object *object)
{
    atomic_fetch_add_explicit(&object->counts, 1, memory_order_relaxed);
}

static inline void object_drop(struct object *object)
{
    if (atomic_fetch_sub_explicit(&object->counts, 1, memory_order_acq_rel) == 1)
        object_destroy(object);
}

/* For the kinds that kernels have as arguments, which end their `destroy` with object_drop_weakly. */
static inline void object_hold_weakly(struct object *object)
{
    if (object)
        atomic_fetch_add_explicit(&object->weak_holds, 1, memory_order_relaxed);
}

void object_drop_weakly(struct object *object);
