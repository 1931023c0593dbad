/* A shape says how a value differs between the items of a tile. */
#pragma once
#include "compiler/unit/tile.h"
#include "compiler/unit/unit.h"

enum shape_kind {
    SHAPE_UNKNOWN, /* not yet analysed */
    SHAPE_UNIFORM, /* the same for every item */
    SHAPE_AFFINE,  /* the first item's value plus a constant for each item; integers and pointers only */
    SHAPE_GUESSED, /* probably affine, as `i % n` is; a test at run time tells */
    SHAPE_VARYING,
};

struct shape {
    enum shape_kind kind;
    const int64_t *offsets; /* for each item, starting with 0; NULL if they are all 0 */
    unsigned known_bits;    /* this many of the lowest bits of the first item's value ... */
    uint64_t low_bits;      /* ... are these */
    bool is_tested;         /* the guess is made here, rather than inherited from an operand */
};

static const struct shape VARYING_SHAPE = {.kind = SHAPE_VARYING};
static const struct shape UNIFORM_SHAPE = {.kind = SHAPE_UNIFORM};

static inline int64_t shape_offset(const struct shape *shape, unsigned item)
{
    return shape->offsets ? shape->offsets[item] : 0;
}

/* Whether the value is computed from one scalar, the first item's. */
static inline bool shape_has_base(const struct shape *shape)
{
    return shape->kind != SHAPE_VARYING;
}

static inline bool shape_needs_vectors(const struct shape *shape)
{
    return shape->kind >= SHAPE_GUESSED;
}
