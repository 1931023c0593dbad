/* A program: what it was made from, and how its latest build went on each of its devices. */
#pragma once
#include "runtime/core/context.h"
#include "runtime/variants/executable.h"
#include "util/short_lock.h"

enum program_origin { ORIGIN_SOURCE, ORIGIN_IL, ORIGIN_BINARY, ORIGIN_LINK };

/* Owns all that it points to. Devices that were built alike in one call share their executable. */
struct build {
    cl_build_status status;
    cl_program_binary_type type;
    char *options, *log;
    struct blob binary;            /* empty if the type is NONE */
    struct executable *executable; /* NULL unless kernels can be made */
};

struct _cl_program {
    struct object object;
    cl_context context; /* held */
    enum program_origin origin;
    struct blob text; /* the source or the IL, with a NUL after it */
    cl_uint device_count;
    cl_device_id *devices; /* of the context */

    struct short_lock lock; /* guards the rest. Builds do not change while there are kernels */
    bool is_building;
    struct specialization_constant *constants; /* the IL's, of which the first `set_count` have values */
    size_t constant_count, set_count;
    unsigned kernel_count;
    struct build builds[]; /* one for each device */
};

/* With no list of devices, takes the context's. NULL if memory is short. */
cl_program program_create(cl_context context, enum program_origin origin, const cl_device_id *devices,
                          cl_uint device_count);

/* Where a build for `device` goes. It may be a part of one of the program's devices. NULL if it is not. */
struct build *program_slot_for(cl_program program, cl_device_id device);

/* The build that serves `device`: its own, or if it has had none, that of a device which it is a part of.
 * Needs the lock, or a kernel. */
struct build *program_build_for(cl_program program, cl_device_id device);

/* The executable of the first device that has one, or NULL. Needs the lock, or a kernel. */
struct executable *program_any_executable(cl_program program);

/* Stores `build` in one of the program's slots, and frees what it does not keep. Takes the lock. */
void program_replace_build(cl_program program, struct build *slot, struct build build);
