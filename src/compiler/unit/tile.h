/* A tile is the box of work-items that one call of a vectorized function runs, as a few vectors. */
#pragma once
#include "compiler/compiler.h"
#include <string.h>

enum { MAX_VECTORS = 16, MAX_TILE_ITEMS = 256 };

struct tile {
    unsigned lanes, vectors; /* powers of two */
    /* Items are numbered in rows of `columns` along the dimension `across`, stacked along `down`. */
    unsigned columns, across, down;
    bool covers[3]; /* there is one tile in this dimension, so it starts at position 0 */
};

static inline unsigned tile_items(const struct tile *tile)
{
    return tile->lanes * tile->vectors;
}

static inline unsigned tile_outer(const struct tile *tile)
{
    return 3 - tile->across - tile->down;
}

static inline bool tiles_are_equal(const struct tile *a, const struct tile *b)
{
    return a->lanes == b->lanes && a->vectors == b->vectors && a->columns == b->columns &&
           a->across == b->across && a->down == b->down && !memcmp(a->covers, b->covers, sizeof a->covers);
}

/* A tile starts at a multiple of its extent. */
static inline unsigned tile_extent(const struct tile *tile, unsigned dimension)
{
    if (dimension == tile->across)
        return tile->columns;
    return dimension == tile->down ? tile_items(tile) / tile->columns : 1;
}
