/* Setting the arguments of a kernel object, or those of a mutable command. */
#pragma once
#include "runtime/kernel.h"

cl_int argument_set(cl_context context, const struct arguments *arguments, cl_uint index, size_t size,
                    const void *value);
cl_int argument_set_pointer(cl_context context, const struct arguments *arguments, cl_uint index,
                            const void *pointer);

/* Kernels reach all memory anyway, so execution info is only checked. */
cl_int exec_info_check(cl_context context, cl_kernel_exec_info name, size_t size, const void *value);
