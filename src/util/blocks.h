/* Small, short-lived records, recycled per thread so that the steady path never calls malloc. */
#pragma once
#include <stddef.h>

enum { BLOCK_ALIGNMENT = 128 };

/* Uninitialized, and aligned to BLOCK_ALIGNMENT. NULL if memory is short. Any size works. */
void *block_allocate(size_t size);

/* Any thread may free a block. `size` is what was asked for. */
void block_free(void *block, size_t size);
