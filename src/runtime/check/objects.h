/* The records of the objects that a checked kernel can reach. */
#pragma once
#include "runtime/check/checked_launch.h"

/* Fills in the launch's arguments and program data. False if memory is short. */
bool objects_describe(struct checked_launch *launch, struct bound_kernel root);
void objects_free(struct checked_launch *launch);

/* Kernels may use any address of the process, so all of it is inside the first. */
extern const struct check_object unknown_object, null_object;

/* The memory that an object lies in, whose shadows all objects in it share. */
struct home {
    const void *owner; /* as for shadow_of */
    uintptr_t start;
    uint64_t size;
};

/* Of shared virtual memory. */
bool find_allocation(const struct checked_launch *launch, uintptr_t address, struct home *home);

/* Each check that keeps a shadow puts it in `object->shadows` here. False if memory is short. */
bool attach_shadows(struct checked_launch *launch, struct check_object *object, struct home home);
