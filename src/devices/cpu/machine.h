/* What the device reports of this machine, found without hwloc so that listing it costs nothing. */
#pragma once
#include "compiler/compiler.h"

enum { MAX_CPUS = 1024 };

struct machine {
    struct target target; /* from feature bits, capped by WEFT_ISA, with WEFT_LANES */
    unsigned cpu_count;   /* within the affinity mask and the cgroup quota, or WEFT_THREADS */
    uint64_t memory_bytes, max_allocation;
    uint64_t last_cache_bytes;
    size_t page_size;
};

const struct machine *machine(void);

const char *isa_name(enum isa isa);

/* What the processor calls itself. These two read files, so keep them off fast paths. */
void machine_cpu_name(char *name, size_t size);
unsigned machine_megahertz(void);
