/* The records of the objects that a checked kernel can reach, and which of them an address belongs to. */
#pragma once
#include "runtime/check/checked_launch.h"

/* Fills in the launch's arguments and program data. False if memory is short. */
bool objects_describe(struct checked_launch *launch, struct bound_kernel root);
void objects_free(struct checked_launch *launch);
void objects_forget_pointers(struct checked_worker *worker);

/* Services of abi/services.h. */
void service_check_note_pointer(struct worker *worker, uint64_t address, const struct check_object *object,
                                uint64_t offset);
void service_check_note_initial_pointers(struct worker *worker, const struct initial_pointer *pointers,
                                         uint32_t count);
const struct check_object *service_check_find_object(struct worker *worker, uint64_t address);
