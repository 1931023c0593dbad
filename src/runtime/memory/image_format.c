/* A format is a channel order and a channel type. The two tables here are the only list of them. */
#include "runtime/memory/image_format.h"
#include "util/common.h"
#include <CL/cl_half.h>
#include <math.h>
#include <string.h>

enum { RED, GREEN, BLUE, ALPHA, CHANNEL_COUNT, MISSING = CHANNEL_COUNT };

/* Sets of channel types. */
enum {
    UNORM_8 = 1,
    OTHER_8 = 2,
    DEPTH_TYPES = 4,
    SNORM_8 = 8,
    SNORM_16_AND_HALF = 16,
    WIDE_INTEGERS = 32,
    PACKED_RGB = 64,
    PACKED_RGBA = 128,
    PACKED_ABGR = 256,
    BYTES = UNORM_8 | SNORM_8 | OTHER_8,
    REALS = UNORM_8 | SNORM_8 | DEPTH_TYPES | SNORM_16_AND_HALF,
    UNPACKED = BYTES | REALS | WIDE_INTEGERS,
};

static const struct channel_type {
    cl_channel_type name;
    unsigned set;
    enum channel_encoding encoding;
    uint8_t size;                         /* of a channel, or of a whole packed pixel */
    uint8_t packed_widths[CHANNEL_COUNT]; /* in the order's order: the last channel ends at bit 0 */
} channel_types[] = {
    {CL_UNORM_INT8, UNORM_8, ENCODING_UNORM, 1, {0}},
    {CL_UNORM_INT16, DEPTH_TYPES, ENCODING_UNORM, 2, {0}},
    {CL_SNORM_INT8, SNORM_8, ENCODING_SNORM, 1, {0}},
    {CL_SNORM_INT16, SNORM_16_AND_HALF, ENCODING_SNORM, 2, {0}},
    {CL_UNSIGNED_INT8, OTHER_8, ENCODING_UNSIGNED, 1, {0}},
    {CL_UNSIGNED_INT16, WIDE_INTEGERS, ENCODING_UNSIGNED, 2, {0}},
    {CL_UNSIGNED_INT32, WIDE_INTEGERS, ENCODING_UNSIGNED, 4, {0}},
    {CL_SIGNED_INT8, OTHER_8, ENCODING_SIGNED, 1, {0}},
    {CL_SIGNED_INT16, WIDE_INTEGERS, ENCODING_SIGNED, 2, {0}},
    {CL_SIGNED_INT32, WIDE_INTEGERS, ENCODING_SIGNED, 4, {0}},
    {CL_HALF_FLOAT, SNORM_16_AND_HALF, ENCODING_HALF, 2, {0}},
    {CL_FLOAT, DEPTH_TYPES, ENCODING_FLOAT, 4, {0}},
    {CL_UNORM_SHORT_565, PACKED_RGB, ENCODING_UNORM, 2, {5, 6, 5}},
    {CL_UNORM_SHORT_555, PACKED_RGB, ENCODING_UNORM, 2, {5, 5, 5}},
    {CL_UNORM_INT_101010, PACKED_RGB, ENCODING_UNORM, 4, {10, 10, 10}},
    {CL_UNORM_INT_101010_2, PACKED_RGBA, ENCODING_UNORM, 4, {10, 10, 10, 2}},
    {WEFT_UNORM_INT_2_101010_EXT, PACKED_ABGR, ENCODING_UNORM, 4, {2, 10, 10, 10}},
};

static const struct channel_order {
    cl_channel_order name;
    unsigned valid_types, supported_types;
    uint8_t stored_count;
    uint8_t positions[CHANNEL_COUNT]; /* in memory, of red, green, blue and alpha */
    cl_channel_order plain_order;     /* of which this one is another reading */
} channel_orders[] = {
    {CL_R, UNPACKED, UNPACKED, 1, {0, MISSING, MISSING, MISSING}, CL_R},
    {CL_A, UNPACKED, UNPACKED, 1, {MISSING, MISSING, MISSING, 0}, CL_A},
    {CL_RG, UNPACKED, UNPACKED, 2, {0, 1, MISSING, MISSING}, CL_RG},
    {CL_RGB, PACKED_RGB | UNORM_8, PACKED_RGB, 3, {0, 1, 2, MISSING}, CL_RGB},
    {CL_RGBA, UNPACKED | PACKED_RGBA, UNPACKED | PACKED_RGBA, 4, {0, 1, 2, 3}, CL_RGBA},
    {CL_BGRA, BYTES, BYTES, 4, {2, 1, 0, 3}, CL_BGRA},
    {CL_ARGB, BYTES, BYTES, 4, {1, 2, 3, 0}, CL_ARGB},
    {CL_ABGR, BYTES | PACKED_ABGR, BYTES | PACKED_ABGR, 4, {3, 2, 1, 0}, CL_ABGR},
    {CL_INTENSITY, REALS, REALS, 1, {0, 0, 0, 0}, CL_INTENSITY},
    {CL_LUMINANCE, REALS, REALS, 1, {0, 0, 0, MISSING}, CL_LUMINANCE},
    {CL_DEPTH, DEPTH_TYPES, DEPTH_TYPES, 1, {0, MISSING, MISSING, MISSING}, CL_R},
    {CL_sRGBA, UNORM_8, UNORM_8, 4, {0, 1, 2, 3}, CL_RGBA},
    {CL_sBGRA, UNORM_8, UNORM_8, 4, {2, 1, 0, 3}, CL_BGRA},
    {.name = CL_RA, .valid_types = UNPACKED},
    {.name = CL_Rx, .valid_types = UNPACKED},
    {.name = CL_RGx, .valid_types = UNPACKED},
    {.name = CL_RGBx, .valid_types = PACKED_RGB | UNORM_8},
    {.name = CL_sRGB, .valid_types = UNORM_8},
    {.name = CL_sRGBx, .valid_types = UNORM_8},
};

static const struct channel_type *find_type(cl_channel_type name)
{
    for (unsigned i = 0; i < COUNT_OF(channel_types); i++)
        if (channel_types[i].name == name)
            return &channel_types[i];
    return NULL;
}

static const struct channel_order *find_order(cl_channel_order name)
{
    for (unsigned i = 0; i < COUNT_OF(channel_orders); i++)
        if (channel_orders[i].name == name)
            return &channel_orders[i];
    return NULL;
}

static bool is_supported(const struct channel_order *order, const struct channel_type *type,
                         cl_mem_object_type image_type)
{
    bool has_depth_form = image_type == CL_MEM_OBJECT_IMAGE2D || image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    return (order->supported_types & type->set) && (order->name != CL_DEPTH || has_depth_form);
}

static struct pixel_layout packed_layout(const struct channel_order *order, const struct channel_type *type)
{
    struct pixel_layout layout = {.size = type->size, .encoding = type->encoding};
    for (int channel = RED; channel <= ALPHA; channel++) {
        unsigned position = order->positions[channel];
        if (position == MISSING)
            continue;
        layout.widths |= (uint32_t)type->packed_widths[position] << (8 * channel);
        while (++position < CHANNEL_COUNT)
            layout.offsets += (uint32_t)type->packed_widths[position] << (8 * channel);
    }
    return layout;
}

static struct pixel_layout unpacked_layout(const struct channel_order *order, const struct channel_type *type)
{
    bool is_srgb = order->name == CL_sRGBA || order->name == CL_sBGRA;
    struct pixel_layout layout = {.size = (uint32_t)order->stored_count * type->size,
                                  .encoding = is_srgb ? ENCODING_SRGB : type->encoding};
    uint32_t width = 8U * type->size;
    for (int channel = RED; channel <= ALPHA; channel++) {
        if (order->positions[channel] == MISSING)
            continue;
        layout.offsets |= (order->positions[channel] * width) << (8 * channel);
        layout.widths |= width << (8 * channel);
    }
    return layout;
}

enum format_status image_format_layout(cl_image_format format, cl_mem_object_type image_type,
                                       struct pixel_layout *layout)
{
    const struct channel_order *order = find_order(format.image_channel_order);
    const struct channel_type *type = find_type(format.image_channel_data_type);
    if (!order || !type || !(order->valid_types & type->set))
        return FORMAT_INVALID;
    if (!is_supported(order, type, image_type))
        return FORMAT_UNSUPPORTED;
    *layout = type->packed_widths[0] ? packed_layout(order, type) : unpacked_layout(order, type);
    return FORMAT_SUPPORTED;
}

unsigned image_format_list(cl_mem_object_type image_type, cl_image_format formats[MAX_IMAGE_FORMATS])
{
    unsigned count = 0;
    for (unsigned order = 0; order < COUNT_OF(channel_orders); order++)
        for (unsigned type = 0; type < COUNT_OF(channel_types); type++)
            if (is_supported(&channel_orders[order], &channel_types[type], image_type))
                formats[count++] = (cl_image_format){channel_orders[order].name, channel_types[type].name};
    return count;
}

bool image_formats_share_pixels(cl_image_format first, cl_image_format second)
{
    return first.image_channel_data_type == second.image_channel_data_type &&
           find_order(first.image_channel_order)->plain_order ==
               find_order(second.image_channel_order)->plain_order;
}

union component {
    float real;
    int32_t integer;
    uint32_t bits;
};

/* The product is exact, so the caller's rounding mode does not matter. A NaN gives 0. */
static int32_t quantize(double value, double lowest, uint32_t steps)
{
    return isnan(value) ? 0 : (int32_t)roundeven(fmin(fmax(value, lowest), 1) * steps);
}

static double linear_to_srgb(double value)
{
    return value < 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055;
}

static uint32_t encode_channel(union component value, enum channel_encoding encoding, uint32_t mask)
{
    int32_t highest = (int32_t)(mask / 2);
    switch (encoding) {
    case ENCODING_UNORM:
        return quantize(value.real, 0, mask);
    case ENCODING_SRGB:
        return quantize(linear_to_srgb(value.real), 0, mask);
    case ENCODING_SNORM:
        return quantize(value.real, -1, highest);
    case ENCODING_UNSIGNED:
        return value.bits < mask ? value.bits : mask;
    case ENCODING_SIGNED:
        return value.integer > highest ? highest : value.integer < ~highest ? ~highest : value.integer;
    case ENCODING_HALF:
        return cl_half_from_float(value.real, CL_HALF_RTE);
    default:
        return value.bits;
    }
}

void image_format_pack(const struct image_descriptor *image, const void *color, void *pixel)
{
    union component components[CHANNEL_COUNT] = {0};
    memcpy(components, color, image->channel_order == CL_DEPTH ? sizeof(float) : sizeof components);

    uint32_t words[MAX_PIXEL_SIZE / sizeof(uint32_t)] = {0};
    for (int channel = ALPHA; channel >= RED; channel--) { /* red wins where channels share bits */
        uint8_t offset = image->pixel.offsets >> (8 * channel), width = image->pixel.widths >> (8 * channel);
        uint32_t mask = (uint32_t)((1ULL << width) - 1), *word = &words[offset / 32];
        bool is_linear_alpha = image->pixel.encoding == ENCODING_SRGB && channel == ALPHA;
        uint32_t bits = encode_channel(components[channel],
                                       is_linear_alpha ? ENCODING_UNORM : image->pixel.encoding, mask);
        *word = (*word & ~(mask << offset % 32)) | (bits & mask) << offset % 32;
    }
    memcpy(pixel, words, image->pixel.size);
}
