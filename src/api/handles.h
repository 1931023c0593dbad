/* What entry points do with handles and arguments of any kind. Each check reports what it finds, and gives
 * CL_SUCCESS or the error code. */
#pragma once
#include "runtime/core/error.h"
#include "runtime/objects/object.h"

/* Takes up to twelve steps in order, and stops at the first that does not give CL_SUCCESS. */
#define FIRST_ERROR(...) FIRST_ERROR_OF(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define FIRST_ERROR_OF(a, b, c, d, e, f, g, h, i, j, k, l, beyond, ...) \
    ((void)sizeof(struct { int too_many_steps : 1 + (beyond); }), (a) ?: (b) ?: (c) ?: (d) ?: (e) ?: (f) ?: (g) ?: (h) ?: (i) ?: (j) ?: (k) ?: (l))

/* Reports that a handle is not of this type, and gives that type's CL_INVALID_* code:
 *     if (!object_is(kernel, OBJECT_KERNEL))
 *         return invalid_handle(OBJECT_KERNEL); */
cl_int invalid_handle(enum object_type type);

/* The whole of a clRetain* or clRelease*. */
static inline cl_int retain_handle(void *handle, enum object_type type)
{
    if (!object_is(handle, type))
        return invalid_handle(type);
    object_retain(handle);
    return CL_SUCCESS;
}

static inline cl_int release_handle(void *handle, enum object_type type)
{
    return object_is(handle, type) && object_release(handle) ? CL_SUCCESS : invalid_handle(type);
}

cl_int check_context(cl_context context);
cl_int check_not_null(cl_context context, const void *pointer, const char *name);

/* Fails with `code` unless the list is NULL exactly when its count is 0. */
cl_int check_list(cl_context context, cl_int code, const char *name, cl_uint count, const void *list);

/* Ends an entry point that returns a pointer: stores `status`, and gives `result` if it is CL_SUCCESS. */
static inline void *result_or_null(void *result, cl_int status, cl_int *errcode_ret)
{
    if (errcode_ret)
        *errcode_ret = status;
    return status == CL_SUCCESS ? result : NULL;
}
