/* Which CPU each worker stands for, ordered so that those which share a cache or a node are neighbours. */
#pragma once
#include "devices/cpu/cpu_plan.h"

enum domain { DOMAIN_NUMA, DOMAIN_L3, DOMAIN_L2, DOMAIN_L1, DOMAIN_COUNT };

struct place {
    unsigned cpu;                   /* the kernel's number */
    unsigned domains[DOMAIN_COUNT]; /* equal for places that share one */
};

/* The workers that share one's last cache, and those that share its NUMA node. */
struct neighbours {
    struct cpu_share cache, node;
};

/* Fills `count` places from the process's CPUs. True if threads should be pinned to them: not if they are
 * only some of those CPUs, since every such process would crowd onto the same ones. This loads hwloc, which
 * takes milliseconds, unless the order cannot matter and no domain is needed. Hold no lock. */
bool topology_find_places(struct place *places, unsigned count, bool needs_domains);

struct neighbours topology_neighbours(const struct place *places, unsigned count, unsigned worker);
