/* get_image_*. Each is defined for every type of image; Clang declares only those that exist. */
#include "builtins/image/access.h"

#define DEFINE_QUERY(IMAGE, T, name, field)   \
    OVERLOAD T get_image_##name(IMAGE handle) \
    {                                         \
        return __weft_cast(handle)->field;    \
    }

#define DEFINE_QUERIES(access, IMAGE, dimensions, ...)               \
    DEFINE_QUERY(access IMAGE, int, width, width)                    \
    DEFINE_QUERY(access IMAGE, int, height, height)                  \
    DEFINE_QUERY(access IMAGE, int, depth, depth)                    \
    DEFINE_QUERY(access IMAGE, size_t, array_size, array_size)       \
    DEFINE_QUERY(access IMAGE, int, channel_order, channel_order)    \
    DEFINE_QUERY(access IMAGE, int, channel_data_type, channel_type) \
    DEFINE_QUERY(access IMAGE, int, num_mip_levels, mip_levels)      \
    DEFINE_DIM_##dimensions(access IMAGE)

#define DEFINE_DIM_1(IMAGE)
#define DEFINE_DIM_2(IMAGE)                                               \
    OVERLOAD int2 get_image_dim(IMAGE handle)                             \
    {                                                                     \
        return (int2)(get_image_width(handle), get_image_height(handle)); \
    }
#define DEFINE_DIM_3(IMAGE)                                                                           \
    OVERLOAD int4 get_image_dim(IMAGE handle)                                                         \
    {                                                                                                 \
        return (int4)(get_image_width(handle), get_image_height(handle), get_image_depth(handle), 0); \
    }

FOR_IMAGES(DEFINE_QUERIES, read_only)
FOR_IMAGES(DEFINE_QUERIES, write_only)
FOR_IMAGES(DEFINE_QUERIES, read_write)
