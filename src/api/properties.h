/* Lists of name and value pairs that end in 0. */
#pragma once
#include "runtime/objects/object.h"

/* A property that a call accepts, and what the list said of it. */
struct property {
    cl_properties name, value; /* `value` starts as the default */
    bool is_given;
    bool is_list;                 /* the name is followed by values that end in 0 */
    const cl_properties *entries; /* of such a list */
};

/* Fills in `known`, and gives the size of the list in bytes, which is 0 if it is NULL. A name that is unknown
 * or repeated fails with `code`. */
cl_int read_properties(cl_context context, cl_int code, const cl_properties *list, struct property *known,
                       size_t known_count, size_t *size);

/* The same for at most four known properties, with a copy of the list. */
cl_int keep_properties(cl_context context, cl_int code, const cl_properties *list, struct property *known,
                       size_t known_count, struct given_properties *given);
