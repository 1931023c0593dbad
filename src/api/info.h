/* Writes the answer of every clGet*Info call, so that a query is one line. */
#pragma once
#include "weft/opencl.h"
#include <string.h>

struct info_request {
    cl_context context; /* for errors; may be NULL */
    size_t size;
    void *value;
    size_t *size_ret;
};

cl_int info_no_room(const struct info_request *request, size_t size);

/* Inline, so that a fixed size is one store. */
static inline cl_int info_bytes(const struct info_request *request, const void *data, size_t size)
{
    if (request->value && request->size < size)
        return info_no_room(request, size);
    if (request->value && size)
        memcpy(request->value, data, size);
    if (request->size_ret)
        *request->size_ret = size;
    return CL_SUCCESS;
}
cl_int info_string(const struct info_request *request, const char *text);
cl_int info_unknown(const struct info_request *request, cl_uint name);

/* return INFO(request, cl_uint, count); */
#define INFO(request, type, ...) info_bytes(request, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))
