/* Where a kernel's groups fight over cache lines, one CPU can be faster than several. Only timing tells, so
 * now and then a stint of launches runs the other way, and is compared with the stint before it. */
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct stint {
    uint64_t elapsed, busy; /* nanoseconds on the clock, and of all the CPUs together */
    double items;
};

/* All zeros is a kernel that shares its work, and has had no trial. */
struct solo {
    atomic_bool is_on;     /* launches are to run on one CPU */
    atomic_bool is_locked; /* guards the rest */
    unsigned wins;         /* of one CPU, in a row */
    unsigned doublings;    /* of the time between trials */
    uint64_t waited;       /* nanoseconds since the last trial */
    uint64_t heaviest;     /* the most work in a recent stint, which is what a trial may lose */
    struct stint current, previous;
};

static inline bool solo_is_on(const struct solo *solo)
{
    return atomic_load_explicit(&solo->is_on, memory_order_relaxed);
}

/* Counts a launch that ran as `was_solo` says. One that meets another thread here is left out. */
void solo_add_launch(struct solo *solo, bool was_solo, struct stint launch);
