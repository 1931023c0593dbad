/* An OpenCL function of a library that `weft info` has opened: the driver or a loader. */
#pragma once
#include "weft/opencl.h"
#include <dlfcn.h>

#define OPENCL_FUNCTION(library, name) ((__typeof__(name) *)dlsym(library, #name))
