/* What a launch does to the memory of its arguments, for the checks of the API. */
#pragma once
#include "runtime/program/kernel.h"
#include "runtime/watch/access.h"

/* May call the compiler, so hold no lock that it could need. */
void kernel_list_accesses(struct compiled_kernel *kernel, const struct arguments *arguments,
                          cl_context context, struct accesses *list);
