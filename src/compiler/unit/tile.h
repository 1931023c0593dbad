/* A tile is the box of work-items that one call of a vectorized function runs, as a few vectors. */
#pragma once
#include "compiler/compiler.h"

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

/* A tile starts at a multiple of its extent. */
static inline unsigned tile_extent(const struct tile *tile, unsigned dimension)
{
    if (dimension == tile->across)
        return tile->columns;
    return dimension == tile->down ? tile_items(tile) / tile->columns : 1;
}

/* Scalar code tells work-items apart through these calls alone. Each returns an i32. */
#define CALL_POSITION \
    "__weft_position"           /* of the dimension given; vectorized code asks for its first item's */
#define CALL_ITEM "__weft_item" /* the item's number in the tile */
#define CALL_ITEM_COUNT "__weft_item_count"

/* What stands before this call in the entry block may be assumed regular: see assumptions.h. */
#define CALL_COMMIT "__weft_commit"

/* Followed by a type, these take the elements of a row and give an array of as many: see packs.h. */
#define CALL_ROWS "__weft_transpose.rows."
#define CALL_COLUMNS "__weft_transpose.columns."
#define CALL_TRANSPOSE "__weft_transpose."

/* On an access to a private array whose copies are interleaved. At each index, every lane has a place. */
#define MARK_INTERLEAVED "weft.interleaved"

/* Stays one call, for the whole tile: see groups/turns.h. */
#define CALL_GIVE_TURN "__weft_give_turn"
#define CALL_GIVE_TURN_MIDWAY CALL_GIVE_TURN "_midway" /* before the end of a trip */
