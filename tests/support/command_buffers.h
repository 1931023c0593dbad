/* The functions of cl_khr_command_buffer, as the platform hands them out. */
#pragma once
#include "support/support.h"

#include "api/command_buffer.h"

/* X(field, Weft's declaration, name) */
#define COMMAND_BUFFER_FUNCTIONS(X)                                    \
    X(create, create_command_buffer, "clCreateCommandBufferKHR")       \
    X(retain, retain_command_buffer, "clRetainCommandBufferKHR")       \
    X(release, release_command_buffer, "clReleaseCommandBufferKHR")    \
    X(finalize, finalize_command_buffer, "clFinalizeCommandBufferKHR") \
    X(enqueue, enqueue_command_buffer, "clEnqueueCommandBufferKHR")    \
    X(info, get_command_buffer_info, "clGetCommandBufferInfoKHR")      \
    X(remap, remap_command_buffer, "clRemapCommandBufferKHR")          \
    X(barrier, record_barrier, "clCommandBarrierWithWaitListKHR")      \
    X(copy, record_copy_buffer, "clCommandCopyBufferKHR")              \
    X(fill, record_fill_buffer, "clCommandFillBufferKHR")              \
    X(ndrange, record_ndrange, "clCommandNDRangeKernelKHR")            \
    X(update, update_mutable_commands, "clUpdateMutableCommandsKHR")

struct command_buffer_functions {
#define X(field, declaration, name) __typeof__(declaration) *field;
    COMMAND_BUFFER_FUNCTIONS(X)
#undef X
};

static inline struct command_buffer_functions find_command_buffer_functions(void)
{
#define X(field, declaration, name) extension_function(name),
    return (struct command_buffer_functions){COMMAND_BUFFER_FUNCTIONS(X)};
#undef X
}
