/* Setting the arguments of a kernel object, or those of a mutable command. */
#pragma once
#include "runtime/program/kernel.h"

cl_int argument_set(cl_context context, const struct arguments *arguments, cl_uint index, size_t size,
                    const void *value);
cl_int argument_set_pointer(cl_context context, const struct arguments *arguments, cl_uint index,
                            const void *pointer);

/* Kernels reach all memory anyway, so this only tells a blocking free to wait for the kernel. */
cl_int exec_info_set(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value);
