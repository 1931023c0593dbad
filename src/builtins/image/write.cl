/* write_image*. */
#include "builtins/image/access.h"

#define DEFINE_WRITE(IMAGE, dimensions, N, suffix, T, T4, swizzle, INNER)                               \
    OVERLOAD void write_image##suffix(IMAGE handle, int##N at, T color)                                 \
    {                                                                                                   \
        const struct image_descriptor image = *__weft_cast(handle);                                     \
        __weft_store_##INNER(&image, in_3d(at, dimensions), __builtin_convertvector((T4)color, INNER)); \
    }
FOR_IMAGES(IN_EACH_FORM, DEFINE_WRITE, write_only)
FOR_IMAGES(IN_EACH_FORM, DEFINE_WRITE, read_write)
