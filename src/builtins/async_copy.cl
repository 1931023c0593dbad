/* Copies between global and local memory. The group's first work-item makes each one at once, so they
 * are in order and an event has nothing to say; waiting only lets the other work-items see them. */
#include "builtins/overloads.h"
#include "builtins/primitives.h"

#define COPIER static __attribute__((overloadable, noinline))

INLINE bool makes_copies(void)
{
    return get_local_linear_id() == 0;
}

OVERLOAD void wait_group_events(int, private event_t *)
{
    __weft_barrier();
}

OVERLOAD void wait_group_events(int, generic event_t *)
{
    __weft_barrier();
}

OVERLOAD void async_work_group_copy_fence(cl_mem_fence_flags)
{
}

/* ---- Runs of elements. A vector of 3 is copied as one of 4. ---- */

COPIER void copy_bytes(void *target, const void *source, size_t size)
{
    __builtin_memcpy(target, source, size);
}

#define DEFINE_COPIES_BETWEEN(T, TO, FROM, target_stride, source_stride)                                    \
    OVERLOAD event_t async_work_group_copy(TO T *target, const FROM T *source, size_t count, event_t event) \
    {                                                                                                       \
        if (makes_copies())                                                                                 \
            copy_bytes(target, source, count * sizeof(T));                                                  \
        return event;                                                                                       \
    }                                                                                                       \
    OVERLOAD event_t async_work_group_strided_copy(TO T *target, const FROM T *source, size_t count,        \
                                                   size_t stride, event_t event)                            \
    {                                                                                                       \
        if (makes_copies())                                                                                 \
            copy_strided(target, source, count, target_stride, source_stride);                              \
        return event;                                                                                       \
    }

/* The processor's own prefetchers do better than a hint from every work-item. */
#define DEFINE_COPIES(T, N)                                                                        \
    COPIER void copy_strided(T##N *target, const T##N *source, size_t count, size_t target_stride, \
                             size_t source_stride)                                                 \
    {                                                                                              \
        for (size_t i = 0; i < count; i++)                                                         \
            __builtin_memcpy((void *)(target + i * target_stride),                                 \
                             (const void *)(source + i * source_stride), sizeof(T##N));            \
    }                                                                                              \
    DEFINE_COPIES_BETWEEN(T##N, local, global, 1, stride)                                          \
    DEFINE_COPIES_BETWEEN(T##N, global, local, stride, 1)                                          \
    OVERLOAD void prefetch(const global T##N *, size_t)                                            \
    {                                                                                              \
    }
FOR_ALL_TYPES(FOR_WIDTHS, DEFINE_COPIES)

/* ---- Rectangles and boxes: cl_khr_extended_async_copies. Offsets and pitches count elements. ---- */

COPIER void copy_box(char *target, const char *source, size_t element_bytes, size_t width, size_t lines,
                     size_t planes, size_t source_line, size_t source_plane, size_t target_line,
                     size_t target_plane)
{
    for (size_t z = 0; z < planes; z++)
        for (size_t y = 0; y < lines; y++)
            __builtin_memcpy(target + (z * target_plane + y * target_line) * element_bytes,
                             source + (z * source_plane + y * source_line) * element_bytes,
                             width * element_bytes);
}

#define DEFINE_BOX_COPIES(TO, FROM)                                                                          \
    OVERLOAD event_t async_work_group_copy_3D3D(                                                             \
        TO void *target, size_t target_offset, const FROM void *source, size_t source_offset,                \
        size_t element_bytes, size_t width, size_t lines, size_t planes, size_t source_line,                 \
        size_t source_plane, size_t target_line, size_t target_plane, event_t event)                         \
    {                                                                                                        \
        if (makes_copies())                                                                                  \
            copy_box((TO char *)target + target_offset * element_bytes,                                      \
                     (const FROM char *)source + source_offset * element_bytes, element_bytes, width, lines, \
                     planes, source_line, source_plane, target_line, target_plane);                          \
        return event;                                                                                        \
    }                                                                                                        \
    OVERLOAD event_t async_work_group_copy_2D2D(TO void *target, size_t target_offset,                       \
                                                const FROM void *source, size_t source_offset,               \
                                                size_t element_bytes, size_t width, size_t lines,            \
                                                size_t source_line, size_t target_line, event_t event)       \
    {                                                                                                        \
        return async_work_group_copy_3D3D(target, target_offset, source, source_offset, element_bytes,       \
                                          width, lines, 1, source_line, 0, target_line, 0, event);           \
    }
DEFINE_BOX_COPIES(local, global)
DEFINE_BOX_COPIES(global, local)
