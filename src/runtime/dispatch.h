/* The command that runs a kernel over a range. */
#pragma once
#include "runtime/command.h"
#include "runtime/grid.h"
#include "runtime/kernel.h"
#include "runtime/ndrange.h"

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
struct dispatch *dispatch_create(cl_kernel kernel, struct routine *routine, const struct arguments *arguments,
                                 const struct ndrange *range);
