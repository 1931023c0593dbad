/* The calls that kernels make into the driver. Each runs once for every active work-item. */
#pragma once
#include "abi/launch.h"

enum print_kind { PRINT_END, PRINT_INTEGER, PRINT_FLOAT, PRINT_POINTER };

/* The type of one argument of printf. */
struct print_argument {
    uint8_t kind;
    uint8_t bytes; /* of one element */
    uint8_t count; /* of elements */
};

#ifndef __OPENCL_C_VERSION__
struct services {
    /* `types` ends with PRINT_END. A uint64_t follows for each element of each argument: an integer
     * extended with zeros, the bits of a double, or an address. */
    int (*print)(struct worker *worker, const char *format, const struct print_argument *types, ...);
};
#endif
