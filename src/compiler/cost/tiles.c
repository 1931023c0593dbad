/* The cost model's choice of how many vectors a region runs at once, and of the tilings to try against it. */
#include "compiler/cost/choices.h"
#include "compiler/cost/estimate.h"
#include "compiler/cost/fit.h"
#include "compiler/cost/timings.h"
#include <math.h>
#include <sys/param.h>

enum {
    TILE_CODE_SIZE = 1600,   /* in instructions, for one region */
    KERNEL_CODE_SIZE = 4000, /* for all together */
    MAX_SCALAR_ITEMS = 4,
    LONG_RUN_ITEMS = 64, /* memory serves a longer run no faster */
};

/* How much better than the usual way another must look, given how rough the estimates are. */
static const double SCALAR_MARGIN = 1.25;
static const double MORE_VECTORS_MARGIN = 1.03; /* for each doubling */
static const double LARGE_CODE_MARGIN = 1.3; /* for a tile of up to LARGE_CODE_FACTOR times the usual code */
static const double LARGE_CODE_FACTOR = 2.5;
static const double HUGE_CODE_MARGIN = 2; /* for one of up to HUGE_CODE_FACTOR times */
static const double HUGE_CODE_FACTOR = 8;
static const double MORE_ROWS_MARGIN = 1.04;
static const double STALL_MARGIN = 1.3;

static const double UNTRACKED_STREAM_CYCLES = 60; /* each time that a tile comes to it */

/* By how much an estimate may be wrong. How many lanes idle in a divergent loop depends on the data. */
static const double GATHER_DOUBT = 2.5;
static const double DIVERGENCE_DOUBT = 4;

static const double EDGE_SLOWDOWN = 1.5;

/* An assumption fails in the tiles along the border of the launch. */
static double share_of_whole_tiles(const struct plan *plan, const struct tile *tile, bool assumes)
{
    double share = fit_coverage(plan, tile, floor);
    for (unsigned d = 0; assumes && d < 3; d++)
        if (tile_extent(tile, d) > 1)
            share *= fmax(0, 1 - 2.0 * tile_extent(tile, d) /
                                     (plan->facts.global_size[d] ? (double)plan->facts.global_size[d]
                                                                 : GUESSED_EXTENT));
    return share;
}

struct tile_search {
    struct unit *unit;
    const struct flow *flow;
    bool assumes;
    struct estimate single; /* of one vector, which is also what runs the edges */
    double code_size;       /* that a tile may take */
    double most_vectors;
    unsigned untracked_streams;
    struct tile best;
    double least_cycles;
    double stream_cycles; /* the part of those that scalar code would wait for too */
};

static double code_margin(double excess)
{
    return excess <= 1                   ? 1
           : excess <= LARGE_CODE_FACTOR ? LARGE_CODE_MARGIN
           : excess <= HUGE_CODE_FACTOR  ? HUGE_CODE_MARGIN
                                         : INFINITY;
}

static void consider_tile(struct tile_search *search, unsigned vectors, unsigned side_by_side)
{
    const struct plan *plan = search->unit->plan;
    struct tile tile = fit_make_tile(plan, plan->vector.lanes, vectors, plan->vector.columns * side_by_side,
                                     plan->vector.across);
    double share = share_of_whole_tiles(plan, &tile, search->assumes);
    if (!share && vectors > 1)
        return;
    struct estimate estimate =
        vectors > 1 ? estimate_tile(search->unit, search->flow, &tile) : search->single;
    double cycles =
        share * estimate.cycles_per_item + (1 - share) * EDGE_SLOWDOWN * search->single.cycles_per_item;
    double stream_cycles =
        search->untracked_streams * UNTRACKED_STREAM_CYCLES / fmin(tile.columns, LONG_RUN_ITEMS);
    double margin = pow(MORE_VECTORS_MARGIN, log2(vectors));
    if (!plan->synchronization.has_barriers)
        margin *= pow(MORE_ROWS_MARGIN, log2(vectors) - log2(side_by_side));
    if (vectors > 1)
        margin *= code_margin(estimate.code_size / search->code_size);
    if (margin * (cycles + stream_cycles) < search->least_cycles) {
        search->best = tile;
        search->least_cycles = margin * (cycles + stream_cycles);
        search->stream_cycles = margin * stream_cycles;
    }
}

/* A tile of twice or half as many vectors, or else the same. */
static struct tile resize_tile(const struct tile_search *search, const struct tile *tile, bool is_wider)
{
    const struct plan *plan = search->unit->plan;
    unsigned vectors = is_wider ? 2 * tile->vectors : tile->vectors / 2;
    if (!vectors || vectors > search->most_vectors)
        return *tile;
    unsigned columns[] = {is_wider ? 2 * tile->columns : tile->columns / 2, tile->columns};
    for (unsigned i = 0; i < 2; i++) {
        bool keeps_vector = columns[i] == plan->vector.columns ||
                            (columns[i] > tile->lanes && plan->vector.columns == tile->lanes);
        if (!keeps_vector || columns[i] > vectors * tile->lanes)
            continue;
        struct tile resized = fit_make_tile(plan, tile->lanes, vectors, columns[i], tile->across);
        if (share_of_whole_tiles(plan, &resized, search->assumes) > 0.5)
            return resized;
    }
    return *tile;
}

static struct tile scalar_tile(const struct plan *plan, unsigned items)
{
    return fit_make_tile(plan, 1, items, items, plan->vector.across);
}

/* How many work-items of scalar code can go through their loops in step, each in registers of its own. */
static unsigned most_scalar_items(const struct tile_search *search)
{
    if (!plan_allows(search->unit->plan, TECHNIQUE_SIDE_BY_SIDE) || !search->flow->loops.count ||
        search->single.branches_in_loop)
        return 1;
    unsigned items = MAX_SCALAR_ITEMS;
    for (; items > 1; items /= 2) {
        struct tile tile = scalar_tile(search->unit->plan, items);
        if (share_of_whole_tiles(search->unit->plan, &tile, search->assumes) > 0.5 &&
            items * search->single.code_size <= LARGE_CODE_FACTOR * search->code_size &&
            items * fit_private_bytes(search->unit, search->flow->function) <= FIRST_CACHE_BYTES)
            break;
    }
    return items;
}

/* Of scalar code against vectors that take `cycles` for each work-item. Thousands of gathers must be far
 * better, since they compile slowly and overflow the caches of instructions. */
static double scalar_slowdown(struct unit *unit, const struct flow *flow, const struct estimate *single,
                              double cycles)
{
    const struct plan *plan = unit->plan;
    struct tile scalar = scalar_tile(plan, 1);
    if (plan->is_flat || unit->request->target.lanes)
        return INFINITY;
    bool is_huge = single->has_gathers && single->code_size > HUGE_CODE_FACTOR * TILE_CODE_SIZE;
    return SCALAR_MARGIN / (is_huge ? HUGE_CODE_MARGIN : 1) *
           estimate_tile(unit, flow, &scalar).cycles_per_item * fit_coverage(plan, &plan->vector, ceil) /
           cycles;
}

static struct tile choose_baseline_tile(struct unit *unit, const struct region *region)
{
    const struct flow *flow = flow_describe(unit, region->function);
    struct estimate estimate = estimate_tile(unit, flow, &unit->plan->vector);
    return scalar_slowdown(unit, flow, &estimate, estimate.cycles_per_item) < 1 ? scalar_tile(unit->plan, 1)
                                                                                : unit->plan->vector;
}

/* Writes the tile of each option. One that is not worth trying gets the estimated tile. */
static void list_tiles(const struct tile_search *search, struct tile tiles[TILING_OPTION_COUNT])
{
    const struct estimate *single = &search->single;
    const struct plan *plan = search->unit->plan;
    struct tile scalar = scalar_tile(plan, 1);
    /* Others can run while one work-item waits for its own results. */
    unsigned most = most_scalar_items(search), items = 1;
    double stalls = most > 1 ? estimate_stall_factor(search->unit, search->flow, &scalar) : 1;
    while (items < most && stalls > STALL_MARGIN * items)
        items *= 2;
    scalar = scalar_tile(plan, items);
    double slowdown =
        scalar_slowdown(search->unit, search->flow, single, search->least_cycles - search->stream_cycles) /
        fmin(items, stalls);
    for (unsigned i = 0; i < TILING_OPTION_COUNT; i++)
        tiles[i] = slowdown < 1 ? scalar : search->best;

    double doubt =
        (single->has_divergent_loop ? DIVERGENCE_DOUBT : 1) * (single->has_gathers ? GATHER_DOUBT : 1);
    if (slowdown < doubt && slowdown > 1 / doubt)
        tiles[TILING_SWITCHED] = slowdown < 1 ? search->best : scalar;
    if (slowdown >= 1 && (single->has_gathers || search->flow->loops.count)) {
        tiles[TILING_WIDER] = resize_tile(search, &search->best, true);
        tiles[TILING_NARROWER] = resize_tile(search, &search->best, false);
    } else if (slowdown < 1) {
        tiles[TILING_WIDER] = scalar_tile(plan, MIN(2 * items, most));
        tiles[TILING_NARROWER] = scalar_tile(plan, MAX(items / 2, 1));
    }
}

struct tile cost_choose_tile(struct unit *unit, const struct region *region)
{
    const struct plan *plan = unit->plan;
    const struct tile *vector = &plan->vector;
    if (!unit->request->tuned)
        return choose_baseline_tile(unit, region);
    struct tile_search search = {.unit = unit,
                                 .code_size =
                                     fmin(TILE_CODE_SIZE, (double)KERNEL_CODE_SIZE / plan->regions.count),
                                 .best = *vector,
                                 .least_cycles = INFINITY};
    search.flow = fit_sketch(unit, region->function, vector, &search.assumes);
    search.single = estimate_tile(unit, search.flow, vector);
    search.untracked_streams = cost_find_untracked_streams(shapes_analyse(unit, search.flow, vector)).count;
    double code_factor = search.untracked_streams ? HUGE_CODE_FACTOR : LARGE_CODE_FACTOR;
    search.most_vectors =
        fmin(fmin(MAX_VECTORS, (double)MAX_TILE_ITEMS / vector->lanes),
             fmin(1.5 * code_factor * search.code_size / search.single.code_size,
                  FIRST_CACHE_BYTES / (vector->lanes * (double)fit_private_bytes(unit, region->function))));
    for (unsigned vectors = 1; vectors <= fmax(1, search.most_vectors); vectors *= 2)
        for (unsigned side_by_side = vector->columns == vector->lanes ? vectors : 1; side_by_side > 0;
             side_by_side /= 2)
            consider_tile(&search, vectors, side_by_side);

    struct tile tiles[TILING_OPTION_COUNT];
    list_tiles(&search, tiles);
    LLVMDeleteFunction(search.flow->function);
    for (unsigned i = 0; i < TILING_OPTION_COUNT; i++)
        if (!tiles_are_equal(&tiles[i], &tiles[TILING_ESTIMATED]))
            unit->code.challengers |= 1 << i;
    return tiles[unit->request->tiling.tile];
}
