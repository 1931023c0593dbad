/* The command that runs a kernel over a range. */
#pragma once
#include "runtime/core/command.h"
#include "runtime/launch/grid.h"
#include "runtime/launch/ndrange.h"
#include "runtime/program/kernel.h"

struct dispatch {
    struct command command;
    cl_kernel kernel; /* held */
    struct grid grid;
    struct arguments arguments; /* in `memory`. Their objects are held */
    bool has_local_size;        /* from the application */
    _Alignas(LAUNCH_ALIGNMENT) char memory[];
};

/* Copies the arguments, which may be incomplete, and the range. `range` has its local size, whoever chose it.
 * NULL if memory is short. */
struct dispatch *dispatch_create(cl_kernel kernel, struct compiled_kernel *compiled,
                                 const struct arguments *arguments, const struct ndrange *range);
