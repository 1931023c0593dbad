/* What SVM and unified shared memory have in common: memory that goes by pointer. */
#pragma once
#include "api/submit.h"

cl_int check_alignment(cl_context context, size_t alignment, size_t limit);

/* Any address of the process will do, but a range that starts in one of our allocations must end in it. */
cl_int check_pointer_range(cl_context context, const void *pointer, size_t size);

/* These report their failure. */
cl_int allocate_by_pointer(cl_context context, size_t size, size_t alignment, struct allocation_kind kind,
                           void **pointer);
/* With `in_use`, the bytes of the allocation, it first waits for the commands that use them. */
cl_int free_by_pointer(cl_context context, void *pointer, const struct box *in_use);

/* Each is the whole of its call, from submission_check to submit. */
cl_int submit_pointer_copy(const struct submission *to, cl_command_type type, void *target,
                           const void *source, size_t size);
cl_int submit_pointer_fill(const struct submission *to, cl_command_type type, void *target,
                           const void *pattern, size_t pattern_size, size_t size);

/* A command that has nothing to do here, such as a migration. `to` has been checked. */
cl_int submit_pointer_hint(const struct submission *to, cl_command_type type, const void *pointer,
                           size_t size);
