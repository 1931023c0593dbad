/* Runs a range of independent units, such as work-groups or pages, on the pinned workers. */
#pragma once
#include "devices/cpu/cpu_plan.h"

/* Runs the units [first, end). It is called on the caller's thread or on one of the driver's: see workspace.h
 * for kernels. */
typedef void range_function(void *data, uint64_t first, uint64_t end);

struct range {
    range_function *run;
    void *data;
    uint64_t count;
    uint64_t grain; /* chunks start at multiples of this, so it is also the least worth a call; 0 means 1 */
};

/* In nanoseconds. Both are 0 for a small range that was not timed. */
struct range_times {
    uint64_t elapsed;
    uint64_t busy; /* of all threads together: a good guess at the cost for next time */
};

/* Returns when every unit has run. The caller leads, and waits only for threads that have joined in, so this
 * cannot fail: without workers the caller does it all. May be called from inside a range. */
struct range_times pool_run(struct cpu_share cpus, const struct range *range, const struct cpu_plan *plan);
