/* Runs kernels and the compiler on the driver's terms, whichever thread asks. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef void workspace_function(void *data, void *scratch);

/* Calls `function` with at least `stack_bytes` of stack plus room for the driver's services, in the default
 * floating-point mode, and restores the caller's. `scratch` is `scratch_bytes` of page-aligned memory, which
 * is kept for the next call. Calls do not nest. False if memory or a thread could not be had.
 *
 * Collectors, profilers and unwinders expect the application's threads on their own stacks. So unless the
 * call needs little and there is room, such a thread waits while a spare one makes it. */
bool workspace_run(size_t stack_bytes, size_t scratch_bytes, workspace_function *function, void *data);

/* Whether workspace_run would make the call on this thread. */
bool workspace_runs_here(size_t stack_bytes);
