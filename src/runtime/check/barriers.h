/* Reports a group whose work-items have gone different ways. */
#pragma once
#include "runtime/check/checked_launch.h"

/* A service of abi/services.h, for two arrivals of one round. */
void service_check_divergence(struct worker *worker, const struct check_sites *sites, uint64_t first,
                              uint64_t second);
