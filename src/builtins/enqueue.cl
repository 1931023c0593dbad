/* Device-side enqueue: ranges, events, and the functions that Clang calls for enqueue_kernel and the block
 * queries. In those, the address of a block's kernel has become its index. */
#include "abi/services.h"
#include "builtins/overloads.h"
#include "builtins/primitives.h"

OVERLOAD void *__weft_cast(queue_t);
OVERLOAD struct device_event *__weft_cast(clk_event_t);
queue_t __weft_cast_to_queue(void *);
clk_event_t __weft_cast_to_event(struct device_event *);

/* ---- Ranges ---- */

/* `sizes` for each of the dimensions, or `missing` if it is NULL, and `beyond` for the others. */
#define PADDED(sizes, dimensions, missing, beyond) \
    {sizes ? sizes[0] : missing,                   \
     dimensions < 2 ? beyond                       \
     : sizes        ? sizes[1]                     \
                    : missing,                     \
     dimensions < 3 ? beyond                       \
     : sizes        ? sizes[2]                     \
                    : missing}

INLINE ndrange_t make_range(uint dimensions, const private size_t *offset, const private size_t *global_size,
                            const private size_t *local_size)
{
    return (ndrange_t){dimensions, PADDED(offset, dimensions, 0, 0), PADDED(global_size, dimensions, 0, 1),
                       PADDED(local_size, dimensions, 0, 1)};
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

/* Runs once for each active lane, so that the request is built once and not for all lanes. */
static __attribute__((noinline)) int send_request(struct worker *worker, void *queue, uint dimensions,
                                                  ulong3 offset, ulong3 global_size, ulong3 local_size,
                                                  ulong index, const void *block, const ulong *local_sizes,
                                                  uint local_count, uint wait_count, const void *wait_list,
                                                  void *event)
{
    const struct ndrange range = {dimensions,
                                  {offset.x, offset.y, offset.z},
                                  {global_size.x, global_size.y, global_size.z},
                                  {local_size.x, local_size.y, local_size.z}};
    const struct enqueue_request request = {
        queue, block ? &range : NULL, index, block, local_sizes, local_count, wait_count, wait_list, event};
    return __weft_service_enqueue(worker, &request);
}

INLINE ulong3 as_vector(const private size_t *sizes)
{
    return (ulong3)(sizes[0], sizes[1], sizes[2]);
}

INLINE int enqueue(queue_t queue, const private ndrange_t *range, uint wait_count,
                   const clk_event_t *wait_list, clk_event_t *event, const void *index, const void *block,
                   uint local_count, const size_t *local_sizes)
{
    return send_request(__weft_worker(), __weft_cast(queue), range->workDimension,
                        as_vector(range->globalWorkOffset), as_vector(range->globalWorkSize),
                        as_vector(range->localWorkSize), (ulong)index, block, local_sizes, local_count,
                        wait_count, wait_list, event);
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
    const ndrange_t unused = ndrange_1D(1);
    return enqueue(queue, &unused, wait_count, wait_list, event, NULL, NULL, 0, NULL);
}

OVERLOAD queue_t get_default_queue(void)
{
    return __weft_cast_to_queue(__weft_service_default_queue(__weft_worker()));
}

/* ---- Block queries ---- */

uint __get_kernel_work_group_size_impl(const void *index, const void *)
{
    return __weft_service_group_limit(__weft_worker(), (ulong)index);
}

uint __get_kernel_preferred_work_group_size_multiple_impl(const void *, const void *)
{
    return __weft_service_sub_group_size(__weft_worker());
}

uint __get_kernel_max_sub_group_size_for_ndrange_impl(const private ndrange_t *, const void *, const void *)
{
    return __weft_service_sub_group_size(__weft_worker());
}

uint __get_kernel_sub_group_count_for_ndrange_impl(const private ndrange_t *range, const void *, const void *)
{
    uint size = __weft_service_sub_group_size(__weft_worker());
    return (range->localWorkSize[0] * range->localWorkSize[1] * range->localWorkSize[2] + size - 1) / size;
}

/* ---- Events ---- */

OVERLOAD clk_event_t create_user_event(void)
{
    return __weft_cast_to_event(__weft_service_create_event(__weft_worker()));
}

OVERLOAD bool is_valid_event(clk_event_t event)
{
    return __weft_service_is_valid_event(__weft_worker(), __weft_cast(event));
}

OVERLOAD void retain_event(clk_event_t event)
{
    __weft_service_retain_event(__weft_worker(), __weft_cast(event));
}

OVERLOAD void release_event(clk_event_t event)
{
    __weft_service_release_event(__weft_worker(), __weft_cast(event));
}

OVERLOAD void set_user_event_status(clk_event_t event, int status)
{
    __weft_service_set_event_status(__weft_worker(), __weft_cast(event), status);
}

OVERLOAD void capture_event_profiling_info(clk_event_t event, clk_profiling_info name, global void *value)
{
    if (name == CLK_PROFILING_COMMAND_EXEC_TIME)
        __weft_service_capture_times(__weft_worker(), __weft_cast(event), value);
}
