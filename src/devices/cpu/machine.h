/* What the device reports of this machine, found without hwloc so that listing it costs nothing. */
#pragma once
#include "compiler/compiler.h"

struct machine {
    struct target target; /* from feature bits, capped by WEFT_ISA, with WEFT_LANES */
    unsigned cpu_count;   /* within the affinity mask, the cgroup quota and WEFT_THREADS */
    bool may_pin;         /* false if those CPUs are only a share of the ones we may run on */
    uint64_t memory_bytes, max_allocation;
    uint64_t last_cache_bytes;
    size_t page_size;
};

const struct machine *machine(void);
