/* The reads and writes of cl_khr_mipmap_image and cl_khr_mipmap_image_writes. */
#include "builtins/image/access.h"

static float bounded_lod(image_view image, ulong sampler, float lod)
{
    float lowest = (ushort)(sampler >> SAMPLER_LOD_MIN_SHIFT),
          highest = (ushort) ~(sampler >> SAMPLER_LOD_MAX_SHIFT);
    lod = bounded(lod, lowest / SAMPLER_LOD_UNIT, highest / SAMPLER_LOD_UNIT);
    return bounded(lod, 0, image->mip_levels - 1);
}

/* Halves round down. */
static uint nearest_level(float lod)
{
    return __builtin_ceilf(lod - 0.5f);
}

static uint4 sample_levels_uint4(image_view image, ulong sampler, int dimensions, float3 at, float lod)
{
    const struct image_descriptor level =
        image_level(*image, nearest_level(bounded_lod(image, sampler, lod)));
    return __weft_sample_uint4(&level, sampler, dimensions, at);
}

static float4 sample_levels_float4(image_view image, ulong sampler, int dimensions, float3 at, float lod)
{
    bool blends = sampler & SAMPLER_MIP_LINEAR;
    lod = bounded_lod(image, sampler, lod);
    uint first = blends ? (uint)lod : nearest_level(lod);
    float weight = lod - first;

    float4 color = 0;
    for (uint i = 0; i <= (blends && weight > 0); i++) {
        const struct image_descriptor level = image_level(*image, first + i);
        float4 sample = __weft_sample_float4(&level, sampler, dimensions, at);
        color = i ? color + (sample - color) * weight : sample;
    }
    return color;
}

/* The level at which a step to the next work-item is one pixel long. */
static float lod_of_gradients(constant struct image_descriptor *image, int dimensions, float3 along_x,
                              float3 along_y)
{
    float3 size =
        (float3)(image->width, dimensions > 1 ? image->height : 0, dimensions > 2 ? image->depth : 0);
    return log2(fmax(length(along_x * size), length(along_y * size)));
}

#define GRADIENT_1 float
#define GRADIENT_2 float2
#define GRADIENT_3 float4

#define DEFINE_READS(IMAGE, dimensions, N, suffix, T, T4, swizzle, INNER)                                \
    OVERLOAD T read_image##suffix(IMAGE handle, sampler_t sampler, float##N at, float lod)               \
    {                                                                                                    \
        const struct image_descriptor image = *__weft_cast(handle);                                      \
        INNER color =                                                                                    \
            sample_levels_##INNER(&image, __weft_cast(sampler), dimensions, in_3d(at, dimensions), lod); \
        return __builtin_convertvector(color, T4).swizzle;                                               \
    }                                                                                                    \
    OVERLOAD T read_image##suffix(IMAGE handle, sampler_t sampler, float##N at,                          \
                                  GRADIENT_##dimensions along_x, GRADIENT_##dimensions along_y)          \
    {                                                                                                    \
        float lod = lod_of_gradients(__weft_cast(handle), dimensions, in_3d(along_x, dimensions),        \
                                     in_3d(along_y, dimensions));                                        \
        return read_image##suffix(handle, sampler, at, lod);                                             \
    }
FOR_SAMPLED_IMAGES(IN_EACH_FORM, DEFINE_READS, read_only)
FOR_SAMPLED_IMAGES(IN_EACH_FORM, DEFINE_READS, read_write)

/* Only SPIR-V can read a level without a sampler. */
#define DEFINE_SAMPLERLESS(IMAGE, dimensions, N, suffix, T, T4, swizzle, INNER)                             \
    OVERLOAD T read_image##suffix(IMAGE handle, int##N at, int lod)                                         \
    {                                                                                                       \
        const struct image_descriptor image = *__weft_cast(handle);                                         \
        const struct image_descriptor level = image_level(image, nearest_index(lod, image.mip_levels));     \
        INNER color = __weft_load_##INNER(&level, SAMPLER_ADDRESS_NONE, dimensions, in_3d(at, dimensions)); \
        return __builtin_convertvector(color, T4).swizzle;                                                  \
    }
FOR_SAMPLED_IMAGES(IN_EACH_FORM, DEFINE_SAMPLERLESS, read_only)
FOR_SAMPLED_IMAGES(IN_EACH_FORM, DEFINE_SAMPLERLESS, read_write)

#define DEFINE_WRITE(IMAGE, dimensions, N, suffix, T, T4, swizzle, INNER)                               \
    OVERLOAD void write_image##suffix(IMAGE handle, int##N at, int lod, T color)                        \
    {                                                                                                   \
        const struct image_descriptor image = *__weft_cast(handle);                                     \
        if ((uint)lod >= image.mip_levels)                                                              \
            return;                                                                                     \
        const struct image_descriptor level = image_level(image, lod);                                  \
        __weft_store_##INNER(&level, in_3d(at, dimensions), __builtin_convertvector((T4)color, INNER)); \
    }
FOR_SAMPLED_IMAGES(IN_EACH_FORM, DEFINE_WRITE, write_only)
FOR_SAMPLED_IMAGES(IN_EACH_FORM, DEFINE_WRITE, read_write)
