/* What the driver keeps for a launch whose kernel was compiled with checks, and for each thread in it. */
#pragma once
#include "runtime/core/context.h"
#include "runtime/variants/compiled_kernel.h"

/* A kernel with a launch record, which its bindings follow. */
struct bound_kernel {
    const struct compiled_kernel *kernel;
    const struct launch *launch;
};

struct checked_launch {
    const struct compiled_kernel *kernel;
    const struct launch *launch;
    struct check_needs needs;
    cl_context context; /* or NULL */
    uint64_t local_bytes;

    /* The kernel's arguments, and for a child also those of the kernel that the host launched. */
    struct check_object *arguments;
    uint32_t argument_count;
    struct check_object program_data;

    struct short_lock lock; /* guards the next */
    void *allocations;      /* a tree of the shared allocations that kernels have looked up */

    struct launch_races *races; /* NULL if the kernel writes no shared memory */

    _Atomic uint32_t *reported; /* for each site, a bit for each problem */
    atomic_bool is_short;       /* some groups did not run */
};

/* What an async copy reads or writes: `rows` runs of `bytes`, which start `pitch` apart. */
struct pending_rows {
    const uint64_t *stamps; /* stands for the memory */
    uint64_t event, position, bytes, pitch, rows;
    uint32_t site, kind;
};
enum { MAX_PENDING_ROWS = 32 };

struct checked_worker {
    struct worker_checks shared; /* first, as `worker.checks` points to it */
    struct checked_launch *launch;
    uint64_t group; /* the one that runs, if they run singly */
    struct worker_races *races;
    void *pointers;                        /* a tree of those that have been stored: see pointers.c */
    const struct check_object *last_found; /* or NULL */
    struct check_object local_memory;      /* all of it, once that has been looked up */
    uintptr_t mapped_pages[128];           /* some of the host's that pointers have led into */
    struct pending_rows pending[MAX_PENDING_ROWS];
};

static inline struct checked_worker *checked_worker_of(const struct worker *worker)
{
    return (struct checked_worker *)worker->checks;
}

/* `root` is what the host launched, which is `own` unless that is a child. NULL if memory is short. */
struct checked_launch *checked_launch_create(struct bound_kernel own, struct bound_kernel root,
                                             struct check_needs needs, uint64_t local_bytes,
                                             cl_context context);

/* Frees it. False if some groups did not run, since memory was short. */
bool checked_launch_end(struct checked_launch *launch);

/* Runs the groups [first, end) with `worker->checks` set. */
void checked_launch_run(struct checked_launch *launch, kernel_entry *entry, struct worker *worker,
                        uint64_t first, uint64_t end);
