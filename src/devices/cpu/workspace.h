/* Runs kernel code on the driver's terms, whichever thread it is on. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef void workspace_function(void *data, void *scratch);

/* Calls `function` on a stack of at least `stack_bytes` plus room for the driver's services, in the default
 * floating-point mode, and restores the caller's. `scratch` is `scratch_bytes` of page-aligned memory that
 * belongs to this thread. Both are kept for the next call, which costs a few nanoseconds. Calls do not nest.
 * False if the memory could not be mapped. */
bool workspace_run(size_t stack_bytes, size_t scratch_bytes, workspace_function *function, void *data);
