/* All that generated code may call. Nothing is looked up in the host process. */
#pragma once

/* NULL if `name` is not listed. */
void *find_runtime_symbol(const char *name);
