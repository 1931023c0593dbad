/* What entry points do with handles of any kind. */
#include "api/handles.h"

static const struct {
    cl_int code;
    const char *noun;
} kinds[] = {
#define KIND(type) [type - OBJECT_DESTROYED]
    KIND(OBJECT_PLATFORM) = {CL_INVALID_PLATFORM, "the Weft platform"},
    KIND(OBJECT_DEVICE) = {CL_INVALID_DEVICE, "a device"},
    KIND(OBJECT_CONTEXT) = {CL_INVALID_CONTEXT, "a context"},
    KIND(OBJECT_QUEUE) = {CL_INVALID_COMMAND_QUEUE, "a command-queue"},
    KIND(OBJECT_EVENT) = {CL_INVALID_EVENT, "an event"},
    KIND(OBJECT_MEMORY) = {CL_INVALID_MEM_OBJECT, "a memory object"},
    KIND(OBJECT_SAMPLER) = {CL_INVALID_SAMPLER, "a sampler"},
    KIND(OBJECT_PROGRAM) = {CL_INVALID_PROGRAM, "a program"},
    KIND(OBJECT_KERNEL) = {CL_INVALID_KERNEL, "a kernel"},
    KIND(OBJECT_COMMAND_BUFFER) = {CL_INVALID_COMMAND_BUFFER_KHR, "a command-buffer"},
    KIND(OBJECT_MUTABLE_COMMAND) = {CL_INVALID_MUTABLE_COMMAND_KHR, "a mutable command"},
    KIND(OBJECT_SEMAPHORE) = {CL_INVALID_SEMAPHORE_KHR, "a semaphore"},
#undef KIND
};

cl_int invalid_handle(enum object_type type)
{
    size_t kind = type - OBJECT_DESTROYED;
    return FAIL(NULL, kinds[kind].code, "the handle is not %s, or has been released", kinds[kind].noun);
}

cl_int check_list(cl_context context, cl_int code, const char *name, cl_uint count, const void *list)
{
    if (count && !list)
        return FAIL(context, code, "%s is NULL, but its length is %u", name, count);
    if (!count && list)
        return FAIL(context, code, "%s is not NULL, but its length is 0", name);
    return CL_SUCCESS;
}

cl_int check_context(cl_context context)
{
    return object_is(context, OBJECT_CONTEXT) ? CL_SUCCESS : invalid_handle(OBJECT_CONTEXT);
}

cl_int check_not_null(cl_context context, const void *pointer, const char *name)
{
    return pointer ? CL_SUCCESS : FAIL(context, CL_INVALID_VALUE, "%s is NULL", name);
}
