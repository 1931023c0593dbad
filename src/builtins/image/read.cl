/* read_image*, with and without a sampler. */
#include "builtins/image/access.h"

#define DEFINE_SAMPLED(verb, COORDINATE, IMAGE, dimensions, suffix, T, T4, swizzle, INNER)            \
    OVERLOAD T read_image##suffix(IMAGE handle, sampler_t sampler, COORDINATE at)                     \
    {                                                                                                 \
        const struct image_descriptor image = *__weft_cast(handle);                                   \
        INNER color =                                                                                 \
            __weft_##verb##_##INNER(&image, __weft_cast(sampler), dimensions, in_3d(at, dimensions)); \
        return __builtin_convertvector(color, T4).swizzle;                                            \
    }
#define DEFINE_BOTH_SAMPLED(IMAGE, dimensions, N, ...)           \
    DEFINE_SAMPLED(load, int##N, IMAGE, dimensions, __VA_ARGS__) \
    DEFINE_SAMPLED(sample, float##N, IMAGE, dimensions, __VA_ARGS__)
FOR_SAMPLED_IMAGES(IN_EACH_FORM, DEFINE_BOTH_SAMPLED, read_only)

#define DEFINE_SAMPLERLESS(IMAGE, dimensions, N, suffix, T, T4, swizzle, INNER)                             \
    OVERLOAD T read_image##suffix(IMAGE handle, int##N at)                                                  \
    {                                                                                                       \
        const struct image_descriptor image = *__weft_cast(handle);                                         \
        INNER color = __weft_load_##INNER(&image, SAMPLER_ADDRESS_NONE, dimensions, in_3d(at, dimensions)); \
        return __builtin_convertvector(color, T4).swizzle;                                                  \
    }
FOR_IMAGES(IN_EACH_FORM, DEFINE_SAMPLERLESS, read_only)
FOR_IMAGES(IN_EACH_FORM, DEFINE_SAMPLERLESS, read_write)
