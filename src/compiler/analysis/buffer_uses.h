/* All that a kernel does with each buffer that nothing else can reach while it runs. */
#pragma once
#include "compiler/unit/plan.h"

enum { MAX_TRACKED_ARGUMENTS = 64 };

struct buffer_uses {
    /* For each argument: its accesses. Empty if there may be another route to it, or if the kernel orders its
     * accesses against those of other groups or of the host. */
    struct list accesses[MAX_TRACKED_ARGUMENTS];
};

struct buffer_uses buffer_uses_find(struct unit *unit);
