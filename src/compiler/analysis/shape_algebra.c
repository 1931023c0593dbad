#include "compiler/analysis/shape_algebra.h"
#include <string.h>
#include <sys/param.h>

bool shape_same_offsets(const struct shapes *shapes, const struct shape *a, const struct shape *b)
{
    if (!a->offsets || !b->offsets)
        return a->offsets == b->offsets;
    return memcmp(a->offsets, b->offsets, item_count(shapes) * sizeof *a->offsets) == 0;
}

bool shape_equal(const struct shapes *shapes, const struct shape *a, const struct shape *b)
{
    return a->kind == b->kind && a->known_bits == b->known_bits && a->low_bits == b->low_bits &&
           a->is_tested == b->is_tested && shape_same_offsets(shapes, a, b);
}

bool shape_is_constant(const struct shape *shape, LLVMTypeRef type)
{
    return shape->kind <= SHAPE_AFFINE && ir_is_integer(type) && shape->known_bits >= bit_width(type);
}

struct shape shape_from_values(const struct shapes *shapes, enum shape_kind kind, const uint64_t *values,
                               unsigned known, LLVMTypeRef type)
{
    unsigned width = bit_width(type);
    known = MIN(known, width);
    struct shape shape = {.kind = kind, .known_bits = known, .low_bits = values[0] & low_mask(known)};
    int64_t *offsets = ARENA_NEW(shapes->unit->arena, int64_t, item_count(shapes));
    for (unsigned i = 0; i < item_count(shapes); i++) {
        offsets[i] = sign_extend(values[i] - values[0], width);
        if (offsets[i])
            shape.offsets = offsets;
    }
    if (kind != SHAPE_GUESSED)
        shape.kind = shape.offsets ? SHAPE_AFFINE : SHAPE_UNIFORM;
    return shape;
}

struct shape shape_add_scaled(const struct shapes *shapes, struct shape a, uint64_t scale, struct shape b,
                              LLVMTypeRef type)
{
    if (!shape_has_base(&a) || !shape_has_base(&b))
        return VARYING_SHAPE;
    uint64_t values[MAX_TILE_ITEMS] = {0};
    for (unsigned i = 0; i < item_count(shapes); i++)
        values[i] = a.low_bits + shape_offset(&a, i) + scale * (b.low_bits + shape_offset(&b, i));
    unsigned scaled_known = scale ? b.known_bits + __builtin_ctzll(scale) : 64;
    return shape_from_values(shapes, MAX(a.kind, b.kind), values, MIN(a.known_bits, scaled_known), type);
}

struct shape shape_scaled(const struct shapes *shapes, uint64_t scale, struct shape shape, LLVMTypeRef type)
{
    return shape_add_scaled(shapes, (struct shape){.kind = SHAPE_UNIFORM, .known_bits = 64}, scale, shape,
                            type);
}

struct shape shape_guess(const int64_t *offsets)
{
    return (struct shape){.kind = SHAPE_GUESSED, .offsets = offsets, .is_tested = true};
}

struct extremes shape_extremes(const struct shapes *shapes, const struct shape *shape)
{
    struct extremes items = {0, 0};
    for (unsigned i = 1; i < item_count(shapes); i++) {
        if (shape_offset(shape, i) < shape_offset(shape, items.least))
            items.least = i;
        if (shape_offset(shape, i) > shape_offset(shape, items.greatest))
            items.greatest = i;
    }
    return items;
}

uint64_t shape_span(const struct shapes *shapes, const struct shape *shape)
{
    struct extremes items = shape_extremes(shapes, shape);
    return (uint64_t)shape_offset(shape, items.greatest) - (uint64_t)shape_offset(shape, items.least);
}

bool shape_split_low_bits(const struct shapes *shapes, const struct shape *shape, unsigned width,
                          uint64_t *low)
{
    bool carries = false;
    for (unsigned i = 0; i < item_count(shapes); i++) {
        uint64_t sum = (shape->low_bits + shape_offset(shape, i)) & low_mask(width);
        low[i] = sum & low_mask(shape->known_bits);
        carries |= low[i] != sum;
    }
    return !carries;
}

struct shape shape_merge(const struct shapes *shapes, struct shape a, struct shape b)
{
    if (a.kind == SHAPE_UNKNOWN || b.kind == SHAPE_UNKNOWN) {
        a = a.kind == SHAPE_UNKNOWN ? b : a;
        b = a;
    }
    if (!shape_has_base(&a) || !shape_has_base(&b) || !shape_same_offsets(shapes, &a, &b))
        return VARYING_SHAPE;
    unsigned agreeing = a.low_bits == b.low_bits ? 64 : __builtin_ctzll(a.low_bits ^ b.low_bits);
    unsigned known = MIN(agreeing, MIN(a.known_bits, b.known_bits));
    return (struct shape){MAX(a.kind, b.kind), a.offsets, known, a.low_bits & low_mask(known), false};
}

struct shape shape_blend(const struct shapes *shapes, struct shape a, struct shape b)
{
    if (!shape_has_base(&a) || !shape_has_base(&b) || (!a.offsets && !b.offsets))
        return VARYING_SHAPE;
    if (a.offsets && b.offsets && !shape_same_offsets(shapes, &a, &b))
        return VARYING_SHAPE;
    return shape_guess(a.offsets ? a.offsets : b.offsets);
}
