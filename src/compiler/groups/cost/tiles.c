/* The cost model's choices of vectors and tiles. */
#include "compiler/bridge/analysis.h"
#include "compiler/bridge/edit.h"
#include "compiler/groups/cost/choices.h"
#include "compiler/groups/cost/estimate.h"
#include "compiler/vectorize/assumptions.h"
#include <limits.h>
#include <math.h>
#include <sys/param.h>

enum {
    MAX_VECTORIZED_PRIVATE_BYTES = 1 << 20,
    TILE_PRIVATE_BYTES = 32 << 10, /* what the first cache holds */
    TILE_CODE_SIZE = 1600,         /* in instructions, for one region */
    KERNEL_CODE_SIZE = 4000,       /* for all together */
    GUESSED_EXTENT = 1024,
    LEAST_ITEMS_FOR_ATOMIC_CACHE = 256,
};

/* How much better than the usual way another must look, given how rough the estimates are. */
static const double OTHER_AXIS_MARGIN = 1.3;
static const double FEWER_LANES_MARGIN = 1.1;
static const double SCALAR_MARGIN = 1.25;
static const double MORE_VECTORS_MARGIN = 1.03; /* for each doubling */
static const double LARGE_CODE_MARGIN = 1.3; /* for a tile of up to LARGE_CODE_FACTOR times the usual code */
static const double LARGE_CODE_FACTOR = 2.5;
static const double MORE_ROWS_MARGIN = 1.04;
/* By how much an estimate may be wrong. How many lanes idle in a divergent loop depends on the data. */
static const double GATHER_DOUBT = 2.5;
static const double DIVERGENCE_DOUBT = 4;
static const double EDGE_SLOWDOWN = 1.5;
static const double STREAMING_CYCLES_PER_BYTE = 0.7;
static const double LEAST_DENSER_COVERAGE = 0.9;

static struct tile make_tile(const struct plan *plan, unsigned lanes, unsigned vectors, unsigned columns,
                             unsigned across)
{
    struct tile tile = {lanes, vectors, columns, across, across == 0 ? 1 : 0, {false}};
    for (unsigned d = 0; d < 3; d++)
        tile.covers[d] = plan_extent(plan, d) && plan_extent(plan, d) <= tile_extent(&tile, d);
    return tile;
}

static uint64_t private_bytes(const struct unit *unit, LLVMValueRef function)
{
    uint64_t bytes = 0;
    FOR_EACH_INSTRUCTION(instruction, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(instruction))
            bytes += LLVMABISizeOfType(unit->layout, LLVMGetAllocatedType(instruction));
    return bytes;
}

static bool must_be_scalar(const struct unit *unit)
{
    return unit->request->target.lanes == 1 || unit->info->flags & KERNEL_UNOPTIMIZED ||
           unit->plan->has_waits || private_bytes(unit, unit->kernel) > MAX_VECTORIZED_PRIVATE_BYTES;
}

struct tile cost_choose_lanes(struct unit *unit)
{
    unsigned lanes = target_sub_group_size(unit->request->target);
    if (unit->plan->is_flat && unit->info->required_sub_group_size)
        lanes = unit->info->required_sub_group_size;
    else if (!unit->plan->is_flat && must_be_scalar(unit))
        lanes = 1;
    else if (!unit->plan->is_flat && unit->request->target.lanes)
        lanes = unit->request->target.lanes;
    return make_tile(unit->plan, lanes, 1, lanes, 0);
}

/* The size of a usual box. Threads share the rows of a launch, so each sees only some at a time. */
static double usual_extent(const struct plan *plan, unsigned dimension)
{
    const struct launch_facts *facts = &plan->facts;
    double local = (double)facts->local_size[dimension];
    double global = (double)facts->global_size[dimension];
    if (plan_extent(plan, dimension))
        return (double)plan_extent(plan, dimension);
    if (plan->spans[dimension] && global)
        return dimension == 0 && facts->global_size[1] != 1 ? global
                                                            : fmax(local, exp2(floor(log2(global / 8))));
    if (plan->spans[dimension] && dimension == 0)
        return GUESSED_EXTENT;
    return local ? local : dimension == 0 ? 64 : 1;
}

/* The share of a usual box that whole tiles cover, or the share of their lanes that it would fill. */
static double coverage(const struct plan *plan, const struct tile *tile, double (*round_tiles)(double))
{
    double share = 1;
    for (unsigned d = 0; d < 3; d++)
        share *= round_tiles(usual_extent(plan, d) / tile_extent(tile, d)) * tile_extent(tile, d) /
                 usual_extent(plan, d);
    return share > 1 ? 1 / share : share;
}

bool cost_fills_lanes(const struct plan *plan, const struct tile *vector)
{
    return usual_extent(plan, 0) * usual_extent(plan, 1) * usual_extent(plan, 2) >= vector->lanes / 2.0;
}

/* A copy of the function with what the tile version would take for granted. */
static const struct flow *sketch(struct unit *unit, LLVMValueRef function, const struct tile *vector,
                                 bool *assumes)
{
    LLVMValueRef copy = bridge_clone_function(function);
    *assumes = assumptions_hoist(unit, copy, vector, !unit->plan->has_barriers);
    const struct flow *flow = flow_describe(unit, copy);
    flow_count_trips(flow);
    return flow;
}

static double vector_cycles(struct unit *unit, const struct tile *vector)
{
    bool assumes;
    const struct flow *flow = sketch(unit, unit->kernel, vector, &assumes);
    double cycles = estimate_tile(unit, flow, vector).cycles_per_item / coverage(unit->plan, vector, ceil);
    LLVMDeleteFunction(flow->function);
    return cycles;
}

/* The widest rows that leave no more lanes idle than narrower ones would. */
static struct tile fit_vector(const struct plan *plan, unsigned lanes, unsigned across)
{
    struct tile best = make_tile(plan, lanes, 1, lanes, across);
    for (unsigned columns = lanes / 2; columns > 0 && plan->facts.local_size[best.down]; columns /= 2) {
        struct tile tile = make_tile(plan, lanes, 1, columns, across);
        if (coverage(plan, &tile, ceil) > OTHER_AXIS_MARGIN * coverage(plan, &best, ceil))
            best = tile;
    }
    return best;
}

/* The bytes of the narrowest values that a function computes with, up to those of a word. */
static unsigned narrowest_arithmetic(LLVMValueRef function)
{
    unsigned narrowest = sizeof(uint32_t);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block) {
            LLVMTypeRef type = LLVMTypeOf(instruction);
            if (ir_is_integer(type) && LLVMGetIntTypeWidth(type) >= CHAR_BIT &&
                !LLVMIsALoadInst(instruction) && !LLVMIsACastInst(instruction))
                narrowest = MIN(narrowest, LLVMGetIntTypeWidth(type) / CHAR_BIT);
        }
    return narrowest;
}

/* More lanes fill the registers with bytes or shorts, but split the words among several. Only a race tells.
 */
static struct tile offer_denser(struct unit *unit, struct tile vector)
{
    unsigned lanes = isa_register_bytes(unit->request->target.isa) / narrowest_arithmetic(unit->kernel);
    for (; lanes > vector.lanes; lanes /= 2) {
        struct tile denser = fit_vector(unit->plan, lanes, vector.across);
        if (coverage(unit->plan, &denser, ceil) >= LEAST_DENSER_COVERAGE) {
            unit->code.rivals |= 1 << TILING_DENSER | 1 << TILING_ESTIMATED;
            return unit->request->tiling == TILING_DENSER ? denser : vector;
        }
    }
    return vector;
}

static bool knows_local_size(const struct plan *plan)
{
    return plan->facts.local_size[0] && plan->facts.local_size[1] && plan->facts.local_size[2];
}

struct tile cost_choose_vector(struct unit *unit)
{
    const struct plan *plan = unit->plan;
    struct tile best = cost_choose_lanes(unit);
    if (plan->is_flat || best.lanes == 1 || !unit->request->tuned || !knows_local_size(plan))
        return best;
    unsigned lanes = best.lanes;
    best = fit_vector(plan, lanes, 0);
    double least = vector_cycles(unit, &best);
    for (unsigned across = 1; across < 3; across++) {
        struct tile tile = fit_vector(plan, lanes, across);
        double cycles =
            usual_extent(plan, across) > 1 ? OTHER_AXIS_MARGIN * vector_cycles(unit, &tile) : least;
        best = cycles < least ? tile : best;
        least = fmin(least, cycles);
    }
    if (unit->request->target.lanes)
        return best;
    /* Half as many lanes still fill a register with 64-bit values, and need half as many registers. */
    struct tile half = fit_vector(plan, lanes / 2, best.across);
    double margin = FEWER_LANES_MARGIN * (best.across ? OTHER_AXIS_MARGIN : 1);
    return margin * vector_cycles(unit, &half) < least ? half : offer_denser(unit, best);
}

/* An assumption fails in the tiles along the border of the launch. */
static double share_of_whole_tiles(const struct plan *plan, const struct tile *tile, bool assumes)
{
    double share = coverage(plan, tile, floor);
    for (unsigned d = 0; assumes && d < 3; d++)
        if (tile_extent(tile, d) > 1)
            share *= fmax(0, 1 - 2.0 * tile_extent(tile, d) /
                                     (plan->facts.global_size[d] ? (double)plan->facts.global_size[d]
                                                                 : GUESSED_EXTENT));
    return share;
}

struct contest {
    struct unit *unit;
    const struct flow *flow;
    bool assumes;
    struct estimate single; /* of one vector, which is also what runs the edges */
    double code_size;       /* that a tile may take */
    double most_vectors;
    struct tile best;
    double least_cycles;
};

static void enter_tile(struct contest *contest, unsigned vectors, unsigned side_by_side)
{
    const struct plan *plan = contest->unit->plan;
    struct tile tile = make_tile(plan, plan->vector.lanes, vectors, plan->vector.columns * side_by_side,
                                 plan->vector.across);
    double share = share_of_whole_tiles(plan, &tile, contest->assumes);
    if (!share && vectors > 1)
        return;
    struct estimate estimate =
        vectors > 1 ? estimate_tile(contest->unit, contest->flow, &tile) : contest->single;
    double cycles =
        share * estimate.cycles_per_item + (1 - share) * EDGE_SLOWDOWN * contest->single.cycles_per_item;
    cycles *= pow(MORE_VECTORS_MARGIN, log2(vectors));
    if (!plan->has_barriers)
        cycles *= pow(MORE_ROWS_MARGIN, log2(vectors) - log2(side_by_side));
    if (vectors > 1 && estimate.code_size > contest->code_size)
        cycles *= estimate.code_size > LARGE_CODE_FACTOR * contest->code_size ? INFINITY : LARGE_CODE_MARGIN;
    if (cycles < contest->least_cycles) {
        contest->best = tile;
        contest->least_cycles = cycles;
    }
}

/* A tile of twice or half as many vectors, or else the same. */
static struct tile resize_tile(const struct contest *contest, const struct tile *tile, bool is_wider)
{
    const struct plan *plan = contest->unit->plan;
    unsigned vectors = is_wider ? 2 * tile->vectors : tile->vectors / 2;
    if (!vectors || vectors > contest->most_vectors)
        return *tile;
    unsigned columns[] = {is_wider ? 2 * tile->columns : tile->columns / 2, tile->columns};
    for (unsigned i = 0; i < 2; i++) {
        bool keeps_vector = columns[i] == plan->vector.columns ||
                            (columns[i] > tile->lanes && plan->vector.columns == tile->lanes);
        if (!keeps_vector || columns[i] > vectors * tile->lanes)
            continue;
        struct tile resized = make_tile(plan, tile->lanes, vectors, columns[i], tile->across);
        if (share_of_whole_tiles(plan, &resized, contest->assumes) > 0.5)
            return resized;
    }
    return *tile;
}

/* Writes the tile of each tiling. One that is not worth trying gets the estimated tile. */
static void list_tilings(const struct contest *contest, struct tile tiles[TILING_COUNT])
{
    const struct plan *plan = contest->unit->plan;
    const struct estimate *single = &contest->single;
    struct tile scalar = make_tile(plan, 1, 1, 1, plan->vector.across);
    double slowdown = INFINITY; /* of scalar code */
    if (!plan->is_flat && !contest->unit->request->target.lanes)
        slowdown = SCALAR_MARGIN * estimate_tile(contest->unit, contest->flow, &scalar).cycles_per_item *
                   coverage(plan, &plan->vector, ceil) / contest->least_cycles;
    for (unsigned i = 0; i < TILING_COUNT; i++)
        tiles[i] = slowdown < 1 ? scalar : contest->best;

    double doubt =
        (single->has_divergent_loop ? DIVERGENCE_DOUBT : 1) * (single->has_gathers ? GATHER_DOUBT : 1);
    if (slowdown < doubt && slowdown > 1 / doubt)
        tiles[TILING_SWITCHED] = slowdown < 1 ? contest->best : scalar;
    if (slowdown >= 1 && (single->has_gathers || contest->flow->loops.count)) {
        tiles[TILING_WIDER] = resize_tile(contest, &contest->best, true);
        tiles[TILING_NARROWER] = resize_tile(contest, &contest->best, false);
    }
}

struct tile cost_choose_tile(struct unit *unit, const struct region *region)
{
    const struct plan *plan = unit->plan;
    const struct tile *vector = &plan->vector;
    if (!unit->request->tuned)
        return *vector;
    struct contest contest = {.unit = unit,
                              .code_size =
                                  fmin(TILE_CODE_SIZE, (double)KERNEL_CODE_SIZE / plan->regions.count),
                              .best = *vector,
                              .least_cycles = INFINITY};
    contest.flow = sketch(unit, region->function, vector, &contest.assumes);
    contest.single = estimate_tile(unit, contest.flow, vector);
    contest.most_vectors =
        fmin(fmin(MAX_VECTORS, (double)MAX_TILE_ITEMS / vector->lanes),
             fmin(1.5 * LARGE_CODE_FACTOR * contest.code_size / contest.single.code_size,
                  TILE_PRIVATE_BYTES / (vector->lanes * (double)private_bytes(unit, region->function))));
    for (unsigned vectors = 1; vectors <= fmax(1, contest.most_vectors); vectors *= 2)
        for (unsigned side_by_side = vector->columns == vector->lanes ? vectors : 1; side_by_side > 0;
             side_by_side /= 2)
            enter_tile(&contest, vectors, side_by_side);

    struct tile tiles[TILING_COUNT];
    list_tilings(&contest, tiles);
    LLVMDeleteFunction(contest.flow->function);
    for (unsigned i = 0; i < TILING_COUNT; i++)
        if (tile_items(&tiles[i]) != tile_items(&tiles[TILING_ESTIMATED]))
            unit->code.rivals |= 1 << i | 1 << TILING_ESTIMATED;
    return tiles[unit->request->tiling];
}

bool cost_affords_atomic_cache(const struct plan *plan)
{
    const uint64_t *size = plan->facts.global_size;
    return !size[0] || !size[1] || !size[2] || size[0] * size[1] * size[2] >= LEAST_ITEMS_FOR_ATOMIC_CACHE;
}

bool cost_affords_streaming(struct unit *unit, const struct list *stores)
{
    const struct flow *flow = flow_describe(unit, unit->kernel);
    double bytes = 0;
    for (unsigned i = 0; i < stores->count; i++) {
        if (flow_node_of(flow, stores->items[i])->loop)
            return true;
        bytes += (double)LLVMStoreSizeOfType(unit->layout, ir_access_type(stores->items[i]));
    }
    return bytes && vector_cycles(unit, &unit->plan->vector) < STREAMING_CYCLES_PER_BYTE * bytes;
}
