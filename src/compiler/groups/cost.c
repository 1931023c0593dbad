#include "compiler/groups/cost.h"
#include "compiler/vectorize/shapes.h"
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

static struct tile make_tile(const struct plan *plan, unsigned lanes, unsigned vectors, unsigned columns,
                             unsigned across)
{
    struct tile tile = {lanes, vectors, columns, across, across == 0 ? 1 : 0, {false}};
    for (unsigned d = 0; d < 3; d++)
        tile.covers[d] = plan_extent(plan, d) && plan_extent(plan, d) <= tile_extent(&tile, d);
    return tile;
}

struct tile cost_choose_vector(struct unit *unit)
{
    const struct plan *plan = unit->plan;
    unsigned lanes = target_sub_group_size(unit->request->target);
    if (plan->is_flat)
        lanes = unit->info->required_sub_group_size ? unit->info->required_sub_group_size : lanes;
    else if (unit->request->target.lanes == 1 || unit->info->flags & KERNEL_UNOPTIMIZED)
        lanes = 1;
    unsigned columns = lanes;
    while (!plan->is_flat && plan_extent(plan, 0) && plan_extent(plan, 0) <= columns / 2 &&
           plan->facts.local_size[1] > 1)
        columns /= 2;
    return make_tile(plan, lanes, 1, columns, 0);
}

struct tile cost_choose_tile(struct unit *unit, const struct region *region)
{
    const struct plan *plan = unit->plan;
    unsigned across = 1, down = 1;
    (void)region;
    if (!unit->request->tuned || !getenv("TILE"))
        return plan->vector;
    sscanf(getenv("TILE"), "%ux%u", &across, &down);
    return make_tile(plan, plan->vector.lanes, across * down, plan->vector.columns * across, 0);
}
