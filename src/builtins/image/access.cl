/* Addressing and filtering, as the specification's chapter of that name has them. Where it leaves an
 * access outside the image undefined, a read gives the border or the edge, and a write does nothing. */
#include "builtins/image/pixels.h"

/* ---- Integer coordinates ---- */

INLINE uint4 load_fields(image_view image, ulong sampler, int dimensions, int3 at)
{
    bool keeps_inside = (sampler & SAMPLER_ADDRESS_MASK) == SAMPLER_ADDRESS_CLAMP_TO_EDGE;
    if (keeps_inside)
        at.xy = (int2)(nearest_index(at.x, image->width), nearest_index(at.y, image->height));
    if (keeps_inside || dimensions < 3)
        at.z = nearest_index(at.z, image->depth * image->array_size);
    return words_to_fields(image, (keeps_inside | contains(image, at)) ? load_words(image, at) : (uint4)0);
}

float4 __weft_load_float4(image_view image, ulong sampler, int dimensions, int3 at)
{
    return levels_to_color(image, fields_to_levels(image, load_fields(image, sampler, dimensions, at)));
}

uint4 __weft_load_uint4(image_view image, ulong sampler, int dimensions, int3 at)
{
    return fields_to_integers(image, load_fields(image, sampler, dimensions, at));
}

void __weft_store_float4(image_view image, int3 at, float4 color)
{
    uint4 fields = color_to_fields(image, color);
    if (contains(image, at))
        store_fields(image, at, fields);
}

void __weft_store_uint4(image_view image, int3 at, uint4 color)
{
    uint4 fields = integers_to_fields(image, color);
    if (contains(image, at))
        store_fields(image, at, fields);
}

/* ---- Float coordinates ---- */

/* Along one axis: the two pixels around a coordinate, and the weight of the second. */
struct taps {
    int first, second;
    float weight;
};

INLINE float in_pixels(ulong sampler, float coordinate, int size)
{
    if (!(sampler & SAMPLER_NORMALIZED))
        return coordinate;
    if ((sampler & SAMPLER_ADDRESS_MASK) == SAMPLER_ADDRESS_REPEAT)
        coordinate -= __builtin_floorf(coordinate);
    else if ((sampler & SAMPLER_ADDRESS_MASK) == SAMPLER_ADDRESS_MIRRORED_REPEAT)
        coordinate = __builtin_fabsf(coordinate - 2 * __builtin_rintf(0.5f * coordinate));
    return coordinate * size;
}

INLINE struct taps find_taps(ulong sampler, float coordinate, int size)
{
    uint mode = sampler & SAMPLER_ADDRESS_MASK;
    float position = in_pixels(sampler, coordinate, size) - (sampler & SAMPLER_LINEAR ? 0.5f : 0);
    if (mode != SAMPLER_ADDRESS_CLAMP && mode != SAMPLER_ADDRESS_REPEAT) {
        position = bounded(position, 0, size - 1);
        int first = position;
        return (struct taps){first, __builtin_elementwise_min(first + 1, size - 1), position - first};
    }

    position = bounded(position, -1, size);
    float below = __builtin_floorf(position);
    struct taps taps = {below, (int)below + 1, position - below};
    if (mode == SAMPLER_ADDRESS_REPEAT) {
        taps.first = taps.first < 0 ? size - 1 : taps.first < size ? taps.first : 0;
        taps.second = taps.second < size ? taps.second : 0;
    }
    return taps;
}

struct footprint {
    struct taps x, y, z;
};

INLINE struct footprint find_footprint(image_view image, ulong sampler, int dimensions, float3 at)
{
    int layer = __builtin_rintf(bounded(at.z, 0, image->array_size - 1));
    return (struct footprint){
        find_taps(sampler, at.x, image->width),
        dimensions > 1 ? find_taps(sampler, at.y, image->height) : (struct taps){0, 0, 0},
        dimensions > 2 ? find_taps(sampler, at.z, image->depth) : (struct taps){layer, layer, 0},
    };
}

/* Bits 0, 1 and 2 of `corner` choose the second tap in x, y and z. */
INLINE uint4 gather_fields(image_view image, ulong sampler, struct footprint around, uint corner)
{
    int3 at =
        (int3)(corner & 1 ? around.x.second : around.x.first, corner & 2 ? around.y.second : around.y.first,
               corner & 4 ? around.z.second : around.z.first);
    bool keeps_inside = (sampler & SAMPLER_ADDRESS_MASK) != SAMPLER_ADDRESS_CLAMP;
    return words_to_fields(image, (keeps_inside | contains(image, at)) ? gather_words(image, at) : (uint4)0);
}

INLINE float corner_weight(struct footprint around, uint corner)
{
    return (corner & 1 ? around.x.weight : 1 - around.x.weight) *
           (corner & 2 ? around.y.weight : 1 - around.y.weight) *
           (corner & 4 ? around.z.weight : 1 - around.z.weight);
}

float4 __weft_sample_float4(image_view image, ulong sampler, int dimensions, float3 at)
{
#pragma clang fp contract(on)
    struct footprint around = find_footprint(image, sampler, dimensions, at);
    bool is_linear = sampler & SAMPLER_LINEAR;
    /* No pixel has size 0. Asking keeps the loop rolled until the format is known and its body is small. */
    uint corners = is_linear && image->pixel.size ? 1 << dimensions : 1, corner = 0;
    float4 sum = -0.0f;
#pragma clang loop unroll(full)
    do {
        float4 levels = fields_to_levels(image, gather_fields(image, sampler, around, corner));
        sum += (is_linear ? corner_weight(around, corner) : 1) * levels;
    } while (++corner < corners);
    return levels_to_color(image, sum);
}

uint4 __weft_sample_uint4(image_view image, ulong sampler, int dimensions, float3 at)
{
    ulong nearest = sampler & ~(ulong)SAMPLER_LINEAR;
    return fields_to_integers(
        image, gather_fields(image, nearest, find_footprint(image, nearest, dimensions, at), 0));
}
