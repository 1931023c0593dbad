/* What the checking mode keeps beside the application's memory. A shadow starts as zeros, takes pages only
 * where it is written, and lives as long as its owner. Any thread may call these. */
#pragma once
#include "abi/checking.h"
#include <stddef.h>

/* The owner is a memory object with no parent, the start of a shared allocation, or an executable. Makes the
 * shadow on first use, and `bytes` must be the same each time. NULL if memory is short. */
void *shadow_of(const void *owner, enum shadow_kind kind, size_t bytes);

/* For an owner that is being destroyed. Does nothing unless kernels are checked. */
void shadows_free(const void *owner);
