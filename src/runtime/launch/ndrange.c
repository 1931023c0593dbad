/* Chooses local sizes and writes the head of a launch record. */
#include "runtime/launch/ndrange.h"
#include "devices/cpu/machine.h"
#include "util/common.h"
#include <string.h>

enum {
    PREFERRED_GROUP_ITEMS = 256,
    PREFERRED_ROW_ITEMS = 64, /* leaves room for several rows, which often share loads */
    WIDEST_VECTOR = 16,
    GROUPS_PER_CPU = 4, /* so that stealing can even out the load */
};

uint32_t ndrange_group_limit(const struct kernel_info *kernel)
{
    return min_u64(kernel_group_limit(kernel), machine()->max_group_items);
}

struct range_fault ndrange_check_global(const struct ndrange *range)
{
    size_t items = 1, end;
    for (unsigned i = 0; i < range->work_dim; i++) {
        if (__builtin_mul_overflow(items, range->global_size[i], &items))
            return (struct range_fault){CL_INVALID_GLOBAL_WORK_SIZE,
                                        "the number of work-items overflows size_t"};
        if (__builtin_add_overflow(range->offset[i], range->global_size[i], &end))
            return (struct range_fault){CL_INVALID_GLOBAL_OFFSET,
                                        "the offset plus the size overflows size_t"};
    }
    return (struct range_fault){0};
}

static bool has_required_sub_groups(const size_t local[3], const struct kernel_info *kernel)
{
    return divide_up(local[0] * local[1] * local[2], kernel->required_sub_group_size) ==
           kernel->required_sub_group_count;
}

struct range_fault ndrange_check_local(const struct ndrange *range, const struct kernel_info *kernel)
{
    const size_t *local = range->local_size, max_items = machine()->max_group_items;
    for (unsigned i = 0; i < 3; i++) {
        if (local[i] > max_items)
            return (struct range_fault){CL_INVALID_WORK_ITEM_SIZE,
                                        "a local size exceeds CL_DEVICE_MAX_WORK_ITEM_SIZES"};
        if (!local[i])
            return (struct range_fault){CL_INVALID_WORK_GROUP_SIZE, "a local size is 0"};
        if (kernel->required_local_size[i] && local[i] != kernel->required_local_size[i])
            return (struct range_fault){CL_INVALID_WORK_GROUP_SIZE,
                                        "the local size is not the kernel's reqd_work_group_size"};
        if (kernel->flags & KERNEL_UNIFORM_GROUPS && local[i] > 1 && range->global_size[i] % local[i])
            return (struct range_fault){CL_INVALID_WORK_GROUP_SIZE,
                                        "the local size must divide the global size unless the program is "
                                        "built for OpenCL C 2.0 or later"};
    }
    if (local[0] * local[1] * local[2] > ndrange_group_limit(kernel))
        return (struct range_fault){CL_INVALID_WORK_GROUP_SIZE,
                                    "a group is larger than CL_KERNEL_WORK_GROUP_SIZE"};
    if (kernel->required_sub_group_count && !has_required_sub_groups(local, kernel))
        return (struct range_fault){CL_INVALID_WORK_GROUP_SIZE,
                                    "a group does not have CL_KERNEL_COMPILE_NUM_SUB_GROUPS sub-groups"};
    return (struct range_fault){0};
}

/* The largest divisor of `size` that is at most `limit` and a multiple of `step`, or 0. */
static size_t divisor_below(size_t size, size_t limit, size_t step)
{
    if (size < 2 && step == 1)
        return min_u64(size, limit); /* as below, without dividing */
    size_t divisor = min_u64(size, limit) / step * step;
    while (divisor && size % divisor)
        divisor -= step;
    return divisor;
}

/* A row should fill whole vectors, and failing that be long enough to waste few lanes. */
static size_t choose_row(size_t size, size_t wanted, size_t limit, bool must_divide)
{
    if (size <= wanted)
        return size;
    size_t row = size % WIDEST_VECTOR ? 0 : divisor_below(size, wanted, WIDEST_VECTOR);
    if (row)
        return row;
    if (!must_divide)
        return wanted;
    row = divisor_below(size, wanted, 1);
    if (2 * row > wanted)
        return row;
    for (size_t longer = wanted + 1; longer <= min_u64(size, min_u64(limit, 16 * wanted)); longer++)
        if (size % longer == 0)
            return longer;
    return row;
}

/* A power of two, so that nearby global sizes get the same local size and can share a variant. */
static size_t wanted_group_items(const struct ndrange *range, size_t limit, unsigned cpu_count)
{
    uint64_t items = range->global_size[0] * range->global_size[1] * range->global_size[2];
    size_t wanted = PREFERRED_GROUP_ITEMS;
    while (wanted > limit || (wanted > WIDEST_VECTOR && wanted * GROUPS_PER_CPU * cpu_count > items))
        wanted /= 2;
    return wanted;
}

/* A size that divides the global one if it finds any, and else one long row. */
static void choose_for_sub_groups(struct ndrange *range, const struct kernel_info *kernel)
{
    size_t *local = range->local_size;
    size_t most = (size_t)kernel->required_sub_group_count * kernel->required_sub_group_size;
    for (local[0] = most; (local[0] = divisor_below(range->global_size[0], local[0], 1)); local[0]--) {
        local[1] = max_u64(1, divisor_below(range->global_size[1], most / local[0], 1));
        local[2] = divisor_below(range->global_size[2], most / (local[0] * local[1]), 1);
        if (has_required_sub_groups(local, kernel))
            return;
    }
    local[0] = most;
    local[1] = local[2] = 1;
}

void ndrange_choose_local_size(struct ndrange *range, const struct kernel_info *kernel, unsigned cpu_count)
{
    size_t *local = range->local_size;
    if (kernel->required_local_size[0]) {
        for (unsigned i = 0; i < 3; i++)
            local[i] = kernel->required_local_size[i];
        return;
    }
    if (kernel->required_sub_group_count) {
        choose_for_sub_groups(range, kernel);
        return;
    }
    size_t limit = ndrange_group_limit(kernel), wanted = wanted_group_items(range, limit, cpu_count);
    size_t wanted_row = range->global_size[1] > 1 ? min_u64(wanted, PREFERRED_ROW_ITEMS) : wanted;
    bool must_divide = kernel->flags & (KERNEL_UNIFORM_GROUPS | KERNEL_USES_GROUPS);
    local[0] = max_u64(1, choose_row(range->global_size[0], wanted_row, limit, must_divide));
    local[1] = max_u64(1, divisor_below(range->global_size[1], wanted / local[0], 1));
    local[2] = max_u64(1, divisor_below(range->global_size[2], wanted / (local[0] * local[1]), 1));
}

void ndrange_write(const struct ndrange *range, struct launch *launch)
{
    launch->work_dim = range->work_dim;
    launch->narrow = 1;
    launch->even = 1;
    for (unsigned i = 0; i < 3; i++) {
        size_t global = range->global_size[i], local = range->local_size[i];
        launch->global_offset[i] = range->offset[i];
        launch->global_size[i] = global;
        launch->local_size[i] = local;
        launch->group_count[i] = local == 1 ? global : divide_up(global, local);
        launch->even &= launch->group_count[i] * local == global;
        launch->narrow &= range->offset[i] + global < NARROW_LAUNCH_LIMIT;
    }
}

void launch_place_local(struct launch *launch, const struct argument_info *argument, uint64_t size,
                        uint64_t *local_bytes)
{
    uint64_t offset = round_up(*local_bytes, LOCAL_MEMORY_ALIGNMENT);
    memcpy((char *)launch + argument->offset, &offset, sizeof offset);
    *local_bytes = offset + size;
}
