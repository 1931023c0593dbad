/* Atomics whose updates may land later. */
#pragma once
#include "compiler/analysis/buffer_uses.h"

/* Marks the atomics that `defer_atomics` will send through a cache, once they are vectorized. */
void mark_deferred_atomics(struct unit *unit, const struct buffer_uses *uses);
