/* What the device reports of this machine, found without hwloc so that listing it costs nothing. */
#pragma once
#include "compiler/compiler.h"

enum { MAX_CPUS = 1024 };

struct machine {
    struct target target; /* from feature bits, capped by WEFT_ISA, with WEFT_LANES and WEFT_SUB_GROUP_SIZE */
    unsigned cpu_count;   /* the process's CPUs within the cgroup quota, or WEFT_THREADS */
    uint64_t memory_bytes, max_allocation;
    uint64_t last_cache_bytes;
    size_t page_size;
    uint32_t max_group_items, local_memory_bytes; /* the settings can lower them to a GPU's */
};

const struct machine *machine(void);

struct processor {
    char name[160]; /* with the instruction set in use */
    unsigned megahertz;
    char identity[176]; /* the same for each process of this machine, whatever its CPUs and settings */
};

/* Apart from `machine`, since few programs ask and the first call reads files. */
const struct processor *machine_processor(void);
