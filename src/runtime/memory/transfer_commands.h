/* Every read, write, copy and fill, of any kind of memory, is one of these two commands. */
#pragma once
#include "devices/cpu/transfer.h"
#include "runtime/core/command.h"
#include "runtime/memory/memory.h"

/* One side of a transfer. */
struct place {
    struct box box;
    cl_mem memory;        /* that the box lies in; NULL for memory that goes by pointer */
    struct object *owner; /* or else whatever other object keeps the box alive, if any */
};

/* These hold the places' objects, and give NULL if memory is short. See transfer.h for their terms. */
struct command *copy_command_create(cl_command_type type, const struct place *target,
                                    const struct place *source);
struct command *fill_command_create(cl_command_type type, const struct place *target, const void *pattern,
                                    size_t pattern_size);

/* A map moves nothing. To the check for unset values, one for writing has set its bytes. */
struct command *map_command_create(cl_command_type type, const struct box *box, bool writes);
