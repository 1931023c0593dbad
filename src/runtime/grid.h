/* Runs all the groups of one launch record on the pool. */
#pragma once
#include "devices/cpu/pool.h"
#include "devices/cpu/printf.h"
#include "runtime/routine.h"

struct grid {
    struct routine *routine;
    const struct launch *launch;
    uint64_t local_bytes; /* the kernel's own and its arguments' */
    struct child *parent; /* of the kernels that it enqueues; NULL if it cannot */
};

/* What `worker.state` points to. */
struct worker_state {
    const struct grid *grid;
    struct print_buffer printed;
};

/* routine_prepare comes first. False if some groups could not run for lack of memory. */
bool grid_run(const struct grid *grid, struct cpu_share cpus);
