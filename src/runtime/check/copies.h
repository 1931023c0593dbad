/* Services of abi/services.h, for races with async copies. `stamps` and `position` say where an access is. */
#pragma once
#include "runtime/check/checked_launch.h"

void service_check_copy(struct worker *worker, uint32_t site, uint32_t kind, const uint64_t *stamps,
                        uint64_t position, uint64_t bytes);
void service_check_wait(struct worker *worker, uint64_t event);
void service_check_beside_copies(struct worker *worker, const struct check_sites *sites, uint32_t site,
                                 uint64_t item, const struct check_object *object, uint64_t offset,
                                 uint32_t kind, const uint64_t *stamps, uint64_t position, uint64_t bytes);
