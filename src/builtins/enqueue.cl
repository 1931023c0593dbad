/* Device-side enqueue: ranges, events, and the functions that Clang calls for enqueue_kernel and the block
 * queries. In those, the address of a block's kernel has become its index. */
#include "abi/services.h"
#include "builtins/overloads.h"

typedef global struct device_event *event_pointer;

OVERLOAD global void *__weft_cast(queue_t);
OVERLOAD event_pointer __weft_cast(clk_event_t);
queue_t __weft_cast_to_queue(global void *);
clk_event_t __weft_cast_to_event(event_pointer);

int __weft_service_enqueue(const private struct enqueue_request *);
global void *__weft_service_default_queue(void);
uint __weft_service_group_limit(ulong);
uint __weft_service_sub_group_size(void);
event_pointer __weft_service_create_event(void);
uint __weft_service_is_valid_event(event_pointer);
void __weft_service_retain_event(event_pointer);
void __weft_service_release_event(event_pointer);
void __weft_service_set_event_status(event_pointer, int);
void __weft_service_capture_times(event_pointer, global void *);

/* ---- Ranges ---- */

INLINE ndrange_t make_range(uint dimensions, const private size_t *offset, const private size_t *global_size,
                            const private size_t *local_size)
{
    ndrange_t range = {.workDimension = dimensions};
    for (uint i = 0; i < 3; i++) {
        range.globalWorkOffset[i] = offset && i < dimensions ? offset[i] : 0;
        range.globalWorkSize[i] = i < dimensions ? global_size[i] : 1;
        range.localWorkSize[i] = i >= dimensions ? 1 : local_size ? local_size[i] : 0;
    }
    return range;
}

OVERLOAD ndrange_t ndrange_1D(size_t global_size)
{
    return make_range(1, NULL, &global_size, NULL);
}

OVERLOAD ndrange_t ndrange_1D(size_t global_size, size_t local_size)
{
    return make_range(1, NULL, &global_size, &local_size);
}

OVERLOAD ndrange_t ndrange_1D(size_t offset, size_t global_size, size_t local_size)
{
    return make_range(1, &offset, &global_size, &local_size);
}

#define DEFINE_RANGES(N)                                                                       \
    OVERLOAD ndrange_t ndrange_##N##D(const size_t global_size[N])                             \
    {                                                                                          \
        return make_range(N, NULL, global_size, NULL);                                         \
    }                                                                                          \
    OVERLOAD ndrange_t ndrange_##N##D(const size_t global_size[N], const size_t local_size[N]) \
    {                                                                                          \
        return make_range(N, NULL, global_size, local_size);                                   \
    }                                                                                          \
    OVERLOAD ndrange_t ndrange_##N##D(const size_t offset[N], const size_t global_size[N],     \
                                      const size_t local_size[N])                              \
    {                                                                                          \
        return make_range(N, offset, global_size, local_size);                                 \
    }

DEFINE_RANGES(2)
DEFINE_RANGES(3)

/* ---- Enqueueing. A child starts after its parent's last work-item, which satisfies every flag. ---- */

INLINE int enqueue(queue_t queue, const ndrange_t *range, uint wait_count, const clk_event_t *wait_list,
                   clk_event_t *event, const void *index, const void *block, uint local_count,
                   const size_t *local_sizes)
{
    const struct enqueue_request request = {
        .queue = __weft_cast(queue),
        .range = (const struct ndrange *)range,
        .kernel_index = (ulong)index,
        .block = block,
        .local_sizes = local_sizes,
        .local_count = local_count,
        .wait_count = wait_count,
        .wait_list = (struct device_event *const *)wait_list,
        .event = (struct device_event **)event,
    };
    return __weft_service_enqueue(&request);
}

int __enqueue_kernel_basic(queue_t queue, int, const private ndrange_t *range, const void *index,
                           const void *block)
{
    return enqueue(queue, range, 0, NULL, NULL, index, block, 0, NULL);
}

int __enqueue_kernel_basic_events(queue_t queue, int, const private ndrange_t *range, uint wait_count,
                                  const clk_event_t *wait_list, clk_event_t *event, const void *index,
                                  const void *block)
{
    return enqueue(queue, range, wait_count, wait_list, event, index, block, 0, NULL);
}

int __enqueue_kernel_varargs(queue_t queue, int, const private ndrange_t *range, const void *index,
                             const void *block, uint local_count, const private size_t *local_sizes)
{
    return enqueue(queue, range, 0, NULL, NULL, index, block, local_count, local_sizes);
}

int __enqueue_kernel_events_varargs(queue_t queue, int, const private ndrange_t *range, uint wait_count,
                                    const clk_event_t *wait_list, clk_event_t *event, const void *index,
                                    const void *block, uint local_count, const private size_t *local_sizes)
{
    return enqueue(queue, range, wait_count, wait_list, event, index, block, local_count, local_sizes);
}

OVERLOAD int enqueue_marker(queue_t queue, uint wait_count, const clk_event_t *wait_list, clk_event_t *event)
{
    return enqueue(queue, NULL, wait_count, wait_list, event, NULL, NULL, 0, NULL);
}

OVERLOAD queue_t get_default_queue(void)
{
    return __weft_cast_to_queue(__weft_service_default_queue());
}

/* ---- Block queries ---- */

uint __get_kernel_work_group_size_impl(const void *index, const void *)
{
    return __weft_service_group_limit((ulong)index);
}

uint __get_kernel_preferred_work_group_size_multiple_impl(const void *, const void *)
{
    return __weft_service_sub_group_size();
}

uint __get_kernel_max_sub_group_size_for_ndrange_impl(const private ndrange_t *, const void *, const void *)
{
    return __weft_service_sub_group_size();
}

uint __get_kernel_sub_group_count_for_ndrange_impl(const private ndrange_t *range, const void *, const void *)
{
    uint size = __weft_service_sub_group_size();
    return (range->localWorkSize[0] * range->localWorkSize[1] * range->localWorkSize[2] + size - 1) / size;
}

/* ---- Events ---- */

OVERLOAD clk_event_t create_user_event(void)
{
    return __weft_cast_to_event(__weft_service_create_event());
}

OVERLOAD bool is_valid_event(clk_event_t event)
{
    return __weft_service_is_valid_event(__weft_cast(event));
}

OVERLOAD void retain_event(clk_event_t event)
{
    __weft_service_retain_event(__weft_cast(event));
}

OVERLOAD void release_event(clk_event_t event)
{
    __weft_service_release_event(__weft_cast(event));
}

OVERLOAD void set_user_event_status(clk_event_t event, int status)
{
    __weft_service_set_event_status(__weft_cast(event), status);
}

OVERLOAD void capture_event_profiling_info(clk_event_t event, clk_profiling_info name, global void *value)
{
    if (name == CLK_PROFILING_COMMAND_EXEC_TIME)
        __weft_service_capture_times(__weft_cast(event), value);
}
