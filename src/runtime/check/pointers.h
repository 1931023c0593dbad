/* The objects of pointers that a kernel loads or makes from integers. */
#pragma once
#include "runtime/check/checked_launch.h"

void pointers_forget(struct checked_worker *worker);

/* Services of abi/services.h. */
void service_check_note_pointer(struct worker *worker, uint64_t address, const struct check_object *object,
                                uint64_t offset);
void service_check_note_initial_pointers(struct worker *worker, const struct initial_pointer *pointers,
                                         uint32_t count);
const struct check_object *service_check_find_object(struct worker *worker, uint64_t address,
                                                     uint32_t is_computed);
