/* Error codes, each with a sentence that names the broken rule. */
#pragma once
#include "weft/opencl.h"

__attribute__((cold, format(printf, 3, 4))) void error_report(cl_context context, cl_int code,
                                                              const char *format, ...);

/* Tells the context's callback and the log, and gives `code`, which is evaluated twice:
 *     return FAIL(context, CL_INVALID_VALUE, "the offset %zu is past the buffer's end", offset);
 * `context` is a valid context or NULL. Hold no lock: the callback is the application's. */
#define FAIL(context, code, ...) (error_report(context, code, __VA_ARGS__), (cl_int)(code))

#define FAIL_NO_MEMORY(context) FAIL(context, CL_OUT_OF_HOST_MEMORY, "the host is out of memory")
