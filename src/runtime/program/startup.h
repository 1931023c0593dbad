/* What happens to an executable before its first launch, and after its last. */
#pragma once
#include "runtime/variants/executable.h"

/* Creates an executable and runs its constructors. `log` may be set even on success. */
enum build_status executable_start(const struct binary *binary, struct executable **started, char **log);

/* Runs the program's destructors and drops the hold that starting gave. */
void executable_retire(struct executable *executable);
