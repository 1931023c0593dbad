/* Runs kernels and the compiler on the driver's terms, whichever thread asks. */
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef void workspace_function(void *data, void *scratch);

/* Calls `function` with at least `stack_bytes` of stack plus room for the driver's services, in the default
 * floating-point mode, and restores the caller's. `scratch` is `scratch_bytes` of page-aligned memory, which
 * is usually kept for the next call. Calls do not nest. False if memory or a thread could not be had.
 *
 * Collectors, profilers and unwinders expect the application's threads on their own stacks. So unless the
 * call needs little and there is room, such a thread waits while a spare one makes it. */
bool workspace_run(size_t stack_bytes, size_t scratch_bytes, workspace_function *function, void *data);

/* For that function to call, if its code was compiled for this mode. It lasts until the function returns. */
void workspace_flush_subnormals(void);

/* Address space for the workspaces of some threads, in case they cannot get their own. */
struct workspace_reserve {
    char *mapping;
    size_t stack_bytes, scratch_bytes;
    unsigned count;
    atomic_uint lent;
};

/* False if memory is short. A thread keeps a small reserve that it releases, so the next costs nothing. */
bool workspace_reserve(struct workspace_reserve *reserve, unsigned count, size_t stack_bytes,
                       size_t scratch_bytes);
void workspace_release(struct workspace_reserve *reserve);

/* As workspace_run, in a share of the reserve, which must be large enough. False if none is free. */
bool workspace_run_in_reserve(struct workspace_reserve *reserve, size_t stack_bytes, size_t scratch_bytes,
                              workspace_function *function, void *data);

/* Whether workspace_run would make the call on this thread. */
bool workspace_runs_here(size_t stack_bytes);
