/* Runs a range of independent units, such as work-groups or pages, on the pinned workers. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* The CPUs of a device or sub-device: a run of workers, which are numbered in topology order. */
struct cpu_share {
    unsigned first, count;
};

/* Runs the units [first, end). `thread` is below the share's count, and no two threads have the same one
 * within a pool_run. It is called on the caller's stack or a worker's: see workspace.h for kernels. */
typedef void range_function(void *data, uint64_t first, uint64_t end, unsigned thread);

struct range {
    range_function *run;
    void *data;
    uint64_t count;
    uint64_t grain; /* chunks start at multiples of this, so it is also the least worth a call; 0 means 1 */
    uint64_t cost;  /* a guess at the nanoseconds that one thread would need for all; 0 if unknown */
    bool is_solo;   /* more threads would only get in each other's way */
};

/* Returns when every unit has run. The caller takes part, and wakes as many workers as the cost repays; a
 * guess that proves too low is corrected on the way. Each thread starts on the same contiguous part every
 * time, in few long chunks, and then steals. Cannot fail: without workers the caller does it all.
 * Returns the cost as measured, a good guess for next time. May be called from inside a range. */
uint64_t pool_run(struct cpu_share cpus, const struct range *range);
