/* The driver's side of abi/services.h. */
#pragma once
#include "devices/cpu/print_output.h"
#include "runtime/launch/grid.h"

/* What `worker.state` points to. */
struct worker_state {
    const struct grid *grid;
    struct print_output printed;
};

extern const struct services kernel_services;
