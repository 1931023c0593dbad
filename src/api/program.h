/* What the entry points of programs share. */
#pragma once
#include "runtime/core/context.h"

/* Checks a list of the context's devices, which may be empty. */
cl_int check_device_list(cl_context context, const cl_device_id *devices, cl_uint count);
