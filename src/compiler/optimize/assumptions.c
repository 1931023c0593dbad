/* Lets the tile version of a region take the common case for granted, as analysis/assumptions.h describes.
 *
 * Needs: the region's tiles.
 * Leaves: a CALL_COMMIT, and region->may_decline, so that there is an edge version to take the other cases.
 * Precondition: what is moved before the commit has no effect and cannot fault. */
#include "compiler/analysis/assumptions.h"
#include "compiler/optimize/passes.h"

bool assume_regular_tiles(struct unit *unit, struct region *region)
{
    region->may_decline =
        region->tile_function && assumptions_hoist(unit, region->tile_function, &region->tile);
    return true;
}
