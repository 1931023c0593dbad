/* The shuffles and block accesses of cl_intel_subgroups and its char, short, long and local forms. */
#include "abi/image.h"
#include "builtins/groups/sub_group.h"

#define DEFINE_SHUFFLES(T, N)                                                         \
    OVERLOAD T##N intel_sub_group_shuffle(T##N x, uint lane)                          \
    {                                                                                 \
        return from_lane(x, lane);                                                    \
    }                                                                                 \
    OVERLOAD T##N intel_sub_group_shuffle_xor(T##N x, uint mask)                      \
    {                                                                                 \
        return from_lane(x, get_sub_group_local_id() ^ mask);                         \
    }                                                                                 \
    OVERLOAD T##N intel_sub_group_shuffle_down(T##N current, T##N next, uint delta)   \
    {                                                                                 \
        uint lane = get_sub_group_local_id() + delta;                                 \
        T##N near = from_lane(current, lane), far = from_lane(next, lane);            \
        return lane < get_max_sub_group_size() ? near : far;                          \
    }                                                                                 \
    OVERLOAD T##N intel_sub_group_shuffle_up(T##N previous, T##N current, uint delta) \
    {                                                                                 \
        return intel_sub_group_shuffle_down(current, previous, -delta);               \
    }
FOR_ALL_TYPES(FOR_WIDTHS, DEFINE_SHUFFLES)

#define DEFINE_BROADCAST(T)                              \
    OVERLOAD T intel_sub_group_broadcast(T x, uint lane) \
    {                                                    \
        return from_lane(x, lane);                       \
    }
FOR_INTEGER_TYPES(DEFINE_BROADCAST)

/* ---- Blocks. Each element of a work-item's vector comes from the next row of the block. ---- */

typedef constant struct image_descriptor *image_handle;
OVERLOAD PRIMITIVE_CONST image_handle __weft_cast_block_image(read_only image2d_t);
OVERLOAD PRIMITIVE_CONST image_handle __weft_cast_block_image(write_only image2d_t);
OVERLOAD PRIMITIVE_CONST image_handle __weft_cast_block_image(read_write image2d_t);

/* An image is a grid of bytes here. Outside it, reads repeat the edge and writes are dropped. */
INLINE bool lies_inside(image_handle image, int2 at, uint size)
{
    return at.x >= 0 && (uint)at.x + size <= image->width * image->pixel.size && (uint)at.y < image->height;
}

INLINE global uchar *byte_at(image_handle image, int2 at)
{
    int pixel_size = image->pixel.size;
    int pixel_start = clamp(at.x & -pixel_size, 0, ((int)image->width - 1) * pixel_size);
    int row = clamp(at.y, 0, (int)image->height - 1);
    return image->data + row * image->row_pitch + pixel_start + (at.x & (pixel_size - 1));
}

static __attribute__((noinline)) ulong read_across_edge(image_handle image, int x, int y, uint size)
{
    ulong bytes = 0;
    for (uint i = 0; i < size; i++)
        bytes |= (ulong)*byte_at(image, (int2)(x + i, y)) << 8 * i;
    return bytes;
}

static __attribute__((noinline)) void write_across_edge(image_handle image, int x, int y, ulong bytes,
                                                        uint size)
{
    for (uint i = 0; i < size; i++)
        if (lies_inside(image, (int2)(x + i, y), 1))
            *byte_at(image, (int2)(x + i, y)) = bytes >> 8 * i;
}

#define DEFINE_IMAGE_ROW_ACCESS(T)                                                           \
    typedef T unaligned_##T __attribute__((aligned(1)));                                     \
    static T read_row_##T(image_handle image, int2 at)                                       \
    {                                                                                        \
        at.x += get_sub_group_local_id() * sizeof(T);                                        \
        if (!lies_inside(image, at, sizeof(T)))                                              \
            return read_across_edge(image, at.x, at.y, sizeof(T));                           \
        return *(global unaligned_##T *)(image->data + at.y * image->row_pitch + at.x);      \
    }                                                                                        \
    static void write_row_##T(image_handle image, int2 at, T value)                          \
    {                                                                                        \
        at.x += get_sub_group_local_id() * sizeof(T);                                        \
        if (lies_inside(image, at, sizeof(T)))                                               \
            *(global unaligned_##T *)(image->data + at.y * image->row_pitch + at.x) = value; \
        else                                                                                 \
            write_across_edge(image, at.x, at.y, value, sizeof(T));                          \
    }
FOR_UNSIGNED_TYPES(DEFINE_IMAGE_ROW_ACCESS)

#define DEFINE_SCALAR_IMAGE_BLOCKS(read, write, T, READABLE, WRITABLE) \
    OVERLOAD T read(READABLE image2d_t image, int2 at)                 \
    {                                                                  \
        return read_row_##T(__weft_cast_block_image(image), at);       \
    }                                                                  \
    OVERLOAD void write(WRITABLE image2d_t image, int2 at, T value)    \
    {                                                                  \
        write_row_##T(__weft_cast_block_image(image), at, value);      \
    }

#define DEFINE_SCALAR_MEMORY_BLOCKS(read, write, T, SPACE) \
    OVERLOAD T read(const SPACE T *block)                  \
    {                                                      \
        return block[get_sub_group_local_id()];            \
    }                                                      \
    OVERLOAD void write(SPACE T *block, T value)           \
    {                                                      \
        block[get_sub_group_local_id()] = value;           \
    }

#define DEFINE_SCALAR_BLOCKS(read, write, T)                          \
    DEFINE_SCALAR_MEMORY_BLOCKS(read, write, T, global)               \
    DEFINE_SCALAR_MEMORY_BLOCKS(read, write, T, local)                \
    DEFINE_SCALAR_IMAGE_BLOCKS(read, write, T, read_only, write_only) \
    DEFINE_SCALAR_IMAGE_BLOCKS(read, write, T, read_write, read_write)

/* HALF is the suffix of the functions for half as many rows. */
#define DEFINE_VECTOR_IMAGE_BLOCKS(read, write, T, N, HALF, READABLE, WRITABLE)         \
    OVERLOAD T##N read##N(READABLE image2d_t image, int2 at)                            \
    {                                                                                   \
        return (T##N)(read##HALF(image, at), read##HALF(image, at + (int2)(0, N / 2))); \
    }                                                                                   \
    OVERLOAD void write##N(WRITABLE image2d_t image, int2 at, T##N value)               \
    {                                                                                   \
        write##HALF(image, at, value.lo);                                               \
        write##HALF(image, at + (int2)(0, N / 2), value.hi);                            \
    }

#define DEFINE_VECTOR_MEMORY_BLOCKS(read, write, T, N, HALF, SPACE)                             \
    OVERLOAD T##N read##N(const SPACE T *block)                                                 \
    {                                                                                           \
        return (T##N)(read##HALF(block), read##HALF(block + N / 2 * get_max_sub_group_size())); \
    }                                                                                           \
    OVERLOAD void write##N(SPACE T *block, T##N value)                                          \
    {                                                                                           \
        write##HALF(block, value.lo);                                                           \
        write##HALF(block + N / 2 * get_max_sub_group_size(), value.hi);                        \
    }

#define DEFINE_VECTOR_BLOCKS(read, write, T, N, HALF)                          \
    DEFINE_VECTOR_MEMORY_BLOCKS(read, write, T, N, HALF, global)               \
    DEFINE_VECTOR_MEMORY_BLOCKS(read, write, T, N, HALF, local)                \
    DEFINE_VECTOR_IMAGE_BLOCKS(read, write, T, N, HALF, read_only, write_only) \
    DEFINE_VECTOR_IMAGE_BLOCKS(read, write, T, N, HALF, read_write, read_write)

#define DEFINE_NAMED_BLOCKS(read, write, T)    \
    DEFINE_SCALAR_BLOCKS(read, write, T)       \
    DEFINE_VECTOR_BLOCKS(read, write, T, 2, )  \
    DEFINE_VECTOR_BLOCKS(read, write, T, 4, 2) \
    DEFINE_VECTOR_BLOCKS(read, write, T, 8, 4) \
    DEFINE_VECTOR_BLOCKS(read, write, T, 16, 8)
#define DEFINE_BLOCKS(suffix, T) \
    DEFINE_NAMED_BLOCKS(intel_sub_group_block_read##suffix, intel_sub_group_block_write##suffix, T)

DEFINE_BLOCKS(, uint)
DEFINE_BLOCKS(_uc, uchar)
DEFINE_BLOCKS(_us, ushort)
DEFINE_BLOCKS(_ui, uint)
DEFINE_BLOCKS(_ul, ulong)
