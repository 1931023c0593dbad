/* Runs all the groups of one launch record on the pool. */
#pragma once
#include "devices/cpu/pool.h"
#include "runtime/variants/compiled_kernel.h"
#include "weft/opencl.h"

struct grid {
    struct compiled_kernel *kernel;
    const struct launch *launch;
    uint64_t local_bytes;             /* the kernel's own and its arguments' */
    struct pending_children *pending; /* runtime/launch/launch_tree.h; NULL if the kernel does not enqueue */
    struct variant *_Atomic settled;  /* the final variant that was chosen for it, or NULL */
    const struct grid *root;          /* for a child, what the host launched; else NULL */
};

/* For the thread that enqueues it: see variants_open_libraries. */
void grid_open_libraries(struct grid *grid);

/* Compiles what the run needs. Like the run, it reports a failure to `context`, which may be NULL. */
cl_int grid_prepare(struct grid *grid, cl_context context);
cl_int grid_run(const struct grid *grid, struct cpu_share cpus, cl_context context);

/* A guess at the nanoseconds that one thread would take. */
uint64_t grid_cost(const struct grid *grid);
