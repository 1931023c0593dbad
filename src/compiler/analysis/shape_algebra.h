/* Computing with shapes. Arithmetic wraps, so sums and constant multiples of affine values are affine. */
#pragma once
#include "compiler/analysis/shapes.h"

static inline unsigned bit_width(LLVMTypeRef type)
{
    return ir_is_integer(type) ? LLVMGetIntTypeWidth(type) : 64;
}

static inline uint64_t low_mask(unsigned bits)
{
    return bits < 64 ? ((uint64_t)1 << bits) - 1 : UINT64_MAX;
}

static inline int64_t sign_extend(uint64_t value, unsigned bits)
{
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static inline unsigned item_count(const struct shapes *shapes)
{
    return tile_items(shapes->tile);
}

bool shape_same_offsets(const struct shapes *shapes, const struct shape *a, const struct shape *b);
bool shape_equal(const struct shapes *shapes, const struct shape *a, const struct shape *b);

/* Whether each item's value is known, which makes it a constant vector. */
bool shape_is_constant(const struct shape *shape, LLVMTypeRef type);

/* The first items with the least and with the greatest offset. */
struct extremes {
    unsigned least, greatest;
};
struct extremes shape_extremes(const struct shapes *shapes, const struct shape *shape);

/* The distance between the items' least and greatest value. */
uint64_t shape_span(const struct shapes *shapes, const struct shape *shape);

/* Writes each item's known low bits. True if the items agree in all higher bits. */
bool shape_split_low_bits(const struct shapes *shapes, const struct shape *shape, unsigned width,
                          uint64_t *low);

/* The shape of a result whose items differ as `values` do, and whose lowest `known` bits are theirs. */
struct shape shape_from_values(const struct shapes *shapes, enum shape_kind kind, const uint64_t *values,
                               unsigned known, LLVMTypeRef type);

struct shape shape_guess(const int64_t *offsets);

/* a + scale * b */
struct shape shape_add_scaled(const struct shapes *shapes, struct shape a, uint64_t scale, struct shape b,
                              LLVMTypeRef type);
struct shape shape_scaled(const struct shapes *shapes, uint64_t scale, struct shape shape, LLVMTypeRef type);

/* The shape of a value that all items take from `a`, or all from `b`. */
struct shape shape_merge(const struct shapes *shapes, struct shape a, struct shape b);

/* The shape of a value that some items take from `a` and others from `b`. */
struct shape shape_blend(const struct shapes *shapes, struct shape a, struct shape b);
