/* The driver's side of the race check: the shadows of abi/races.h, and the verdict on accesses that no
 * barrier orders. Each function does nothing for a kernel that needs nothing, and is false if memory is
 * short. */
#pragma once
#include "runtime/check/checked_launch.h"

bool races_begin_launch(struct checked_launch *launch);
void races_end_launch(struct checked_launch *launch);

/* Gives an object the shadow of the memory that it lies in: see shadow_of. */
bool races_attach(const struct checked_launch *launch, struct check_object *object, const void *owner,
                  uint64_t size);

bool races_begin_worker(struct checked_worker *worker);
void races_begin_group(struct checked_worker *worker);
void races_end_worker(struct checked_worker *worker);

/* Services of abi/services.h. */
void service_check_release(struct worker *worker, uint64_t global_stamp, uint64_t local_stamp);
void service_check_acquire(struct worker *worker, uint64_t global_stamp, uint64_t local_stamp);
void service_check_race(struct worker *worker, const struct check_sites *sites, uint32_t site,
                        const struct check_object *object, uint64_t offset, uint64_t bytes,
                        const uint64_t *place, uint64_t plane_length, uint64_t stamp, uint64_t address,
                        uint32_t value_form, uint64_t value);
