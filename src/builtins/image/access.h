/* The few functions that all image builtins come down to, and the lists that stamp out their overloads.
 *
 * These are written for one work-item. Every branch on the descriptor or the sampler is uniform, and folds
 * away in a variant that is specialized on them. */
#pragma once
#include "abi/image.h"
#include "builtins/overloads.h"

#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

typedef private const struct image_descriptor *image_view;

/* `dimensions` leaves out an array's layer, which is always `at.z`. Unused coordinates are 0. */
float4 __weft_load_float4(image_view image, ulong sampler, int dimensions, int3 at);
uint4 __weft_load_uint4(image_view image, ulong sampler, int dimensions, int3 at);
float4 __weft_sample_float4(image_view image, ulong sampler, int dimensions, float3 at);
uint4 __weft_sample_uint4(image_view image, ulong sampler, int dimensions, float3 at);
void __weft_store_float4(image_view image, int3 at, float4 color);
void __weft_store_uint4(image_view image, int3 at, uint4 color);

/* ---- Lists ---- */

/* Calls M(..., suffix, type of a pixel, its 4-vector, the swizzle from one to the other, type inside). */
#define FOR_DEPTH_FORMS(M, ...) M(__VA_ARGS__, f, float, float4, x, float4)
#define FOR_COLOR_FORMS(M, ...)                     \
    M(__VA_ARGS__, f, float4, float4, xyzw, float4) \
    M(__VA_ARGS__, h, half4, half4, xyzw, float4)   \
    M(__VA_ARGS__, i, int4, int4, xyzw, uint4)      \
    M(__VA_ARGS__, ui, uint4, uint4, xyzw, uint4)

/* Calls M(..., type, dimensions, width of a coordinate, list of forms). */
#define FOR_SAMPLED_IMAGES(M, ...)                               \
    M(__VA_ARGS__, image1d_t, 1, , FOR_COLOR_FORMS)              \
    M(__VA_ARGS__, image1d_array_t, 1, 2, FOR_COLOR_FORMS)       \
    M(__VA_ARGS__, image2d_t, 2, 2, FOR_COLOR_FORMS)             \
    M(__VA_ARGS__, image2d_array_t, 2, 4, FOR_COLOR_FORMS)       \
    M(__VA_ARGS__, image2d_depth_t, 2, 2, FOR_DEPTH_FORMS)       \
    M(__VA_ARGS__, image2d_array_depth_t, 2, 4, FOR_DEPTH_FORMS) \
    M(__VA_ARGS__, image3d_t, 3, 4, FOR_COLOR_FORMS)
#define FOR_IMAGES(M, ...) \
    FOR_SAMPLED_IMAGES(M, __VA_ARGS__) M(__VA_ARGS__, image1d_buffer_t, 1, , FOR_COLOR_FORMS)

/* FOR_IMAGES(IN_EACH_FORM, M, access) calls M(full type, dimensions, width of a coordinate, form...). */
#define IN_EACH_FORM(M, access, IMAGE, dimensions, N, FOR_FORMS) FOR_FORMS(M, access IMAGE, dimensions, N)

/* ---- Handles and coordinates ---- */

#define DECLARE_CAST(access, IMAGE, ...) \
    OVERLOAD __attribute__((const)) constant struct image_descriptor *__weft_cast(access IMAGE);
FOR_IMAGES(DECLARE_CAST, read_only)
FOR_IMAGES(DECLARE_CAST, write_only)
FOR_IMAGES(DECLARE_CAST, read_write)
OVERLOAD __attribute__((const)) ulong __weft_cast(sampler_t);

#define DEFINE_IN_3D(T)                                                         \
    INLINE T##3 in_3d(T at, int)                                                \
    {                                                                           \
        return (T##3)(at, 0, 0);                                                \
    }                                                                           \
    INLINE T##3 in_3d(T##2 at, int dimensions)                                  \
    {                                                                           \
        return dimensions == 1 ? (T##3)(at.x, 0, at.y) : (T##3)(at.x, at.y, 0); \
    }                                                                           \
    INLINE T##3 in_3d(T##4 at, int)                                             \
    {                                                                           \
        return at.xyz;                                                          \
    }
DEFINE_IN_3D(int)
DEFINE_IN_3D(float)

/* A NaN gives `low`. This is two instructions, where clamp() would be more. */
INLINE float bounded(float value, float low, float high)
{
    value = value > low ? value : low;
    return value < high ? value : high;
}

INLINE int nearest_index(int index, int size)
{
    return __builtin_elementwise_min(__builtin_elementwise_max(index, 0), size - 1);
}
