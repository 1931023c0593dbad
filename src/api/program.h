/* What the entry points of programs share. */
#pragma once
#include "runtime/context.h"

/* Checks a list of the context's devices, which may be empty. */
cl_int device_list_check(cl_context context, const cl_device_id *devices, cl_uint count);
