/* The shape of a launch: the limits on a kernel's groups, and a good local size. */
#pragma once
#include "abi/services.h"
#include "compiler/compiler.h"
#include "weft/opencl.h"

/* In the ranges that these take, the offset is 0 and the sizes are 1 past work_dim. */

/* The rule that a range breaks. The code is CL_SUCCESS if there is none. */
struct range_fault {
    cl_int code;
    const char *rule;
};

/* The most work-items in a group of this kernel, on this device. */
uint32_t ndrange_group_limit(const struct kernel_info *kernel);

struct range_fault ndrange_check_global(const struct ndrange *range);
struct range_fault ndrange_check_local(const struct ndrange *range, const struct kernel_info *kernel);

void ndrange_choose_local_size(struct ndrange *range, const struct kernel_info *kernel, unsigned cpu_count);

/* Sets the sizes of a record, `even`, and `narrow` as far as the ids decide it. */
void ndrange_write(const struct ndrange *range, struct launch *launch);

/* Gives a `local` argument `size` bytes after the first `*local_bytes` of local memory, and counts them. */
void launch_place_local(struct launch *launch, const struct argument_info *argument, uint64_t size,
                        uint64_t *local_bytes);

static inline uint64_t launch_group_count(const struct launch *launch)
{
    return launch->group_count[0] * launch->group_count[1] * launch->group_count[2];
}
