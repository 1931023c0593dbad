/* A launch's part in the check for unset values: the shadow of local memory, and the sentences. */
#pragma once
#include "runtime/check/checked_launch.h"
#include <stdio.h>

/* False if memory is short. */
bool unset_begin_worker(struct checked_worker *checked);
void unset_begin_group(struct checked_worker *checked);
void unset_end_worker(struct checked_worker *checked);

/* For what a service writes through a kernel's pointer, whether or not the kernel is checked. */
void unset_note_service_write(const struct worker *worker, void *data, size_t size);

/* `object` is where the value came from, or NULL. */
void unset_write_sentence(FILE *stream, enum problem problem, const struct check_object *object);
