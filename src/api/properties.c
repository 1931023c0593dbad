/* Lists of name and value pairs that end in 0. */
#include "api/properties.h"
#include "runtime/core/error.h"
#include <inttypes.h>
#include <string.h>

cl_int read_properties(cl_context context, cl_int code, const cl_properties *list, struct property *known,
                       size_t known_count, size_t *size)
{
    size_t length = 0;
    for (; list && list[length]; length += 2) {
        struct property *property = known;
        while (property < known + known_count && property->name != list[length])
            property++;
        if (property == known + known_count)
            return FAIL(context, code, "0x%" PRIx64 " is not a property that this call accepts",
                        list[length]);
        if (property->is_given)
            return FAIL(context, code, "the property 0x%" PRIx64 " is given twice", list[length]);
        property->is_given = true;
        property->value = list[length + 1];
        property->entries = list + length + 1;
        while (property->is_list && list[length + 1])
            length++;
    }
    *size = list ? (length + 1) * sizeof *list : 0;
    return CL_SUCCESS;
}

cl_int keep_properties(cl_context context, cl_int code, const cl_properties *list, struct property *known,
                       size_t known_count, struct given_properties *given)
{
    cl_int status = read_properties(context, code, list, known, known_count, &given->size);
    if (status == CL_SUCCESS && list)
        memcpy(given->list, list, given->size);
    return status;
}
