/* Writes the answer of every clGet*Info call. */
#include "api/info.h"
#include "runtime/core/error.h"
#include <string.h>

cl_int info_no_room(const struct info_request *request, size_t size)
{
    return FAIL(request->context, CL_INVALID_VALUE, "the answer needs %zu bytes, but there is room for %zu",
                size, request->size);
}

cl_int info_string(const struct info_request *request, const char *text)
{
    return info_bytes(request, text, strlen(text) + 1);
}

cl_int info_unknown(const struct info_request *request, cl_uint name)
{
    return FAIL(request->context, CL_INVALID_VALUE, "0x%x is not a query of this kind of object", name);
}
