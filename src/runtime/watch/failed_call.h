/* Calls that fail, as findings. */
#pragma once
#include "weft/opencl.h"

/* `name` is that of the code, and `message` that name and the sentence. */
void failed_call_report(cl_int code, const char *name, const char *message);
