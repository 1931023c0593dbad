/* cl_khr_kernel_clock. The processor's counter runs at one rate on all cores, so it serves every scope. */
#include "builtins/overloads.h"

#define DEFINE_CLOCK(scope)                      \
    OVERLOAD ulong clock_read_##scope(void)      \
    {                                            \
        return __builtin_readcyclecounter();     \
    }                                            \
    OVERLOAD uint2 clock_read_hilo_##scope(void) \
    {                                            \
        return as_uint2(clock_read_##scope());   \
    }

DEFINE_CLOCK(device)
DEFINE_CLOCK(work_group)
DEFINE_CLOCK(sub_group)
