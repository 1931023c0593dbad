/* Moves one pixel between memory and its four channels.
 *
 *     memory <-> words <-> fields: each channel's bits as an integer <-> levels <-> color
 *
 * Levels are floats that are linear in the color, so filters work on them and scale only their result. */
#pragma once
#include "builtins/image/access.h"
#include "builtins/primitives.h"

enum { RED, GREEN, BLUE, ALPHA };

/* The application's memory need not be aligned to whole pixels. */
typedef uint2 two_words __attribute__((aligned(4)));
typedef uint4 four_words __attribute__((aligned(4)));

INLINE uint4 each_byte(uint bytes)
{
    return ((uint4)bytes >> (uint4)(0, 8, 16, 24)) & 0xff;
}

INLINE uint4 field_masks(image_view image)
{
    uint4 widths = each_byte(image->pixel.widths);
    return widths == 0 ? 0 : ~(uint4)0 >> (32 - widths);
}

INLINE bool is_signed(image_view image)
{
    return image->pixel.encoding >= ENCODING_SNORM;
}

/* Also the field that stands for 1 in a normalized encoding. */
INLINE uint4 highest_fields(image_view image)
{
    return field_masks(image) >> (uint)is_signed(image);
}

INLINE bool has_alpha(image_view image)
{
    return each_byte(image->pixel.widths)[ALPHA] != 0;
}

INLINE bool is_floating(image_view image)
{
    return image->pixel.encoding == ENCODING_HALF || image->pixel.encoding == ENCODING_FLOAT;
}

/* ---- Memory ---- */

INLINE bool contains(image_view image, int3 at)
{
    return ((uint)at.x < image->width) & ((uint)at.y < image->height) &
           ((uint)at.z < image->depth * image->array_size);
}

/* Gathers with 32-bit offsets take half the instructions. Where `pixel_size` is a literal, the vectorizer
 * sees that neighbours in a row are neighbours in memory, even with the format unknown. */
INLINE long offset_of(image_view image, int3 at, int pixel_size, int skew)
{
    if (__weft_launch()->narrow)
        return skew + at.x * pixel_size + at.y * (int)image->row_pitch + at.z * (int)image->slice_pitch;
    return skew + at.x * (long)pixel_size + at.y * (long)image->row_pitch + at.z * (long)image->slice_pitch;
}

#define PIXEL_AT(T, image, at) ((global T *)((image)->data + offset_of(image, at, sizeof(T), 0)))

/* Gives each channel the word that it lies in. */
INLINE uint4 load_other_words(image_view image, global const uint *pixel, uint first)
{
    if (image->pixel.size <= 4)
        return first;
    uint second = pixel[1];
    if (image->pixel.size == 8)
        return (uint4)(first, each_byte(image->pixel.offsets)[GREEN] < 32 ? first : second, second, second);
    return (uint4)(first, second, pixel[2], pixel[3]);
}

/* For work-items that probably read neighbouring pixels. */
INLINE uint4 load_words(image_view image, int3 at)
{
    if (image->pixel.size == 1)
        return *PIXEL_AT(uchar, image, at);
    if (image->pixel.size == 2)
        return *PIXEL_AT(ushort, image, at);
    if (image->pixel.size == 4)
        return *PIXEL_AT(uint, image, at);
    global const uint *pixel =
        (global const uint *)(image->data + offset_of(image, at, image->pixel.size, 0));
    return load_other_words(image, pixel, *pixel);
}

/* For work-items that read anywhere. No CPU gathers less than a word, so a smaller pixel is taken from the
 * aligned word around it, which cannot reach into another page. */
INLINE uint4 gather_words(image_view image, int3 at)
{
    int within_word = image->pixel.size < 4 ? 3 : 0, skew = (uintptr_t)image->data & within_word;
    long offset = offset_of(image, at, image->pixel.size, skew);
    global const uint *word = (global const uint *)(image->data - skew + (offset & ~(long)within_word));
    return load_other_words(image, word, *word >> (8 * ((int)offset & within_word)));
}

INLINE uint merge_word(uint4 placed, uint4 offsets, uint word)
{
    uint4 parts = offsets / 32 == word ? placed : 0;
    return parts.x | parts.y | parts.z | parts.w;
}

INLINE void store_fields(image_view image, int3 at, uint4 fields)
{
    uint4 offsets = each_byte(image->pixel.offsets), masks = field_masks(image);
    if (masks[RED]) /* which wins where channels share bits */
        masks.yzw = offsets.yzw == offsets[RED] ? 0 : masks.yzw;
    uint4 placed = (fields & masks) << offsets;
    uint first = merge_word(placed, offsets, 0), second = merge_word(placed, offsets, 1);

    if (image->pixel.size == 1)
        *PIXEL_AT(uchar, image, at) = first;
    else if (image->pixel.size == 2)
        *PIXEL_AT(ushort, image, at) = first;
    else if (image->pixel.size == 4)
        *PIXEL_AT(uint, image, at) = first;
    else if (image->pixel.size == 8)
        *PIXEL_AT(two_words, image, at) = (uint2)(first, second);
    else
        *PIXEL_AT(four_words, image, at) = placed;
}

/* ---- The sRGB curve, on levels from 0 to 255. scripts/srgb.sollya derives the polynomials. ---- */

INLINE float3 srgb_to_linear(float3 level)
{
#pragma clang fp contract(on)
    float3 base = 1 + (level - 255) * (1 / (255 * 1.055f)), t = __builtin_elementwise_sqrt(base) - 1;
    float3 tail = -0.10055622f + t * (-0.13085169f + t * -0.10638858f);
    float3 power_0_4 = 1 + t * (0.79988927f + t * (-0.08277347f + t * (0.009242557f + t * tail)));
    return level < 11 ? level * (1 / 12.92f) : 255 * base * base * power_0_4;
}

INLINE float3 linear_to_srgb(float3 level)
{
#pragma clang fp contract(on)
    float3 t = __builtin_elementwise_sqrt(__builtin_elementwise_sqrt(level * (1.0f / 255))) - 1;
    float3 slope = 1.6663115f + t * (0.5497298f + t * (-0.09197017f + t * (-0.043883603f + t * -0.0624066f)));
    return level < 255 * 0.0031308f ? level * 12.92f : 255 + 255 * 1.055f * t * slope;
}

/* ---- Reading. Words of 0 give the border color. ---- */

INLINE uint4 words_to_fields(image_view image, uint4 words)
{
    uint4 masks = field_masks(image), signs = masks ^ highest_fields(image);
    return (((words >> each_byte(image->pixel.offsets)) & masks) ^ signs) - signs;
}

INLINE uint4 fields_to_integers(image_view image, uint4 fields)
{
    return (uint4)(fields.xyz, has_alpha(image) ? fields[ALPHA] : 1);
}

INLINE float4 fields_to_levels(image_view image, uint4 fields)
{
    if (image->pixel.encoding == ENCODING_FLOAT)
        return as_float4(fields);
    if (image->pixel.encoding == ENCODING_HALF)
        return __builtin_convertvector(as_half4(__builtin_convertvector(fields, ushort4)), float4);
    int4 symmetric = __builtin_elementwise_max(as_int4(fields), -as_int4(highest_fields(image)));
    float4 levels = __builtin_convertvector(symmetric, float4);
    if (image->pixel.encoding == ENCODING_SRGB)
        levels.xyz = srgb_to_linear(levels.xyz);
    return levels;
}

INLINE float4 levels_to_color(image_view image, float4 levels)
{
    if (!is_floating(image))
        levels *= 1 / __builtin_convertvector(as_int4(highest_fields(image) | 1), float4);
    return (float4)(levels.xyz, has_alpha(image) ? levels[ALPHA] : 1);
}

/* ---- Writing ---- */

INLINE uint4 integers_to_fields(image_view image, uint4 integers)
{
    uint4 highest = highest_fields(image);
    if (!is_signed(image))
        return __builtin_elementwise_min(integers, highest);
    int4 capped = __builtin_elementwise_min(as_int4(integers), as_int4(highest));
    return as_uint4(__builtin_elementwise_max(capped, as_int4(~highest)));
}

INLINE uint4 color_to_fields(image_view image, float4 color)
{
    if (image->pixel.encoding == ENCODING_FLOAT)
        return as_uint4(color);
    if (image->pixel.encoding == ENCODING_HALF)
        return __builtin_convertvector(as_ushort4(__builtin_convertvector(color, half4)), uint4);

    float lowest = is_signed(image) ? -1 : 0;
    if (is_signed(image))
        color = color == color ? color : 0;
    color = __builtin_elementwise_min(__builtin_elementwise_max(color, (float4)lowest), (float4)1);
    float4 levels = color * __builtin_convertvector(as_int4(highest_fields(image)), float4);
    if (image->pixel.encoding == ENCODING_SRGB)
        levels.xyz = linear_to_srgb(levels.xyz);
    /* The sum has no bits left for a fraction, so its low ones are the rounded level. */
    return as_uint4(levels + 0x1.8p23f);
}
