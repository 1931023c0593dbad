/* The loader's dispatch table, and entry points by name. */
#include "api/entry_points.h"
#include "api/handles.h"
#include "runtime/objects/device.h"
#include "runtime/watch/call_site.h"
#include <string.h>

/* In two slots of the table, this tells a loader that it may dispatch as cl_khr_icd 2.0 describes. */
#define ICD2_TAG ((void *)0x4F50454E434C3331)

/* The loader exports these whether or not a driver has their extension, so their slots cannot be empty. They
 * differ only in which argument takes the error code. */
static cl_int refuse(void)
{
    return FAIL(NULL, CL_INVALID_OPERATION, "the function belongs to an extension that Weft does not offer");
}

static void *refuse_with_3rd(void *first, void *second, cl_int *errcode_ret)
{
    (void)first, (void)second;
    return result_or_null(NULL, refuse(), errcode_ret);
}

static void *refuse_with_4th(void *first, void *second, void *third, cl_int *errcode_ret)
{
    (void)first;
    return refuse_with_3rd(second, third, errcode_ret);
}

static void *refuse_with_6th(void *first, void *second, void *third, void *fourth, void *fifth,
                             cl_int *errcode_ret)
{
    (void)first, (void)second;
    return refuse_with_4th(third, fourth, fifth, errcode_ret);
}

static void *find_any_function(cl_platform_id platform, const char *name);
static cl_int set_dispatch_data(cl_platform_id platform, void *data);

struct entry_point {
    const char *name;
    void *function;
    bool is_own;
};

#define AS(name, function) {#name, (void *)function, false},
#define OWN(name) {#name, (void *)name, true},
static const struct entry_point dispatched[] = {DISPATCHED_ENTRY_POINTS(OWN, AS)};
static const struct entry_point extensions[] = {EXTENSION_ENTRY_POINTS(OWN, AS)};

static void *table[COUNT_OF(dispatched)];

/* A function that serves several entry points goes by its own name. */
static const char *name_of(uintptr_t function)
{
    for (size_t i = 0; i < COUNT_OF(dispatched); i++)
        if ((uintptr_t)dispatched[i].function == function && dispatched[i].is_own)
            return dispatched[i].name;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if ((uintptr_t)extensions[i].function == function && extensions[i].function != (void *)refuse)
            return extensions[i].name;
    return NULL;
}

AT_LOAD static void fill_table(void)
{
    entry_point_name = name_of;
    for (size_t i = 0; i < COUNT_OF(dispatched); i++) {
        void *function = dispatched[i].function;
        bool is_tagged = function == (void *)clGetPlatformIDs || function == (void *)clUnloadCompiler;
        table[i] = is_tagged ? ICD2_TAG : function;
    }
    platform_set_dispatch(table, NULL);
}

static void *find(const struct entry_point *entry_points, size_t count, const char *name)
{
    for (size_t i = 0; name && i < count; i++)
        if (!strcmp(entry_points[i].name, name))
            return entry_points[i].function;
    return NULL;
}

static void *find_any_function(cl_platform_id platform, const char *name)
{
    return platform == platform_get() ? find(dispatched, COUNT_OF(dispatched), name) : NULL;
}

static cl_int set_dispatch_data(cl_platform_id platform, void *data)
{
    if (platform != platform_get())
        return invalid_handle(OBJECT_PLATFORM);
    platform_set_dispatch(table, data);
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    return find(extensions, COUNT_OF(extensions), name);
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    return platform == platform_get() ? clGetExtensionFunctionAddress(name) : NULL;
}
