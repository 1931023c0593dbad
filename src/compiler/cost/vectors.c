/* The cost model's choice of how many lanes a vector has, and how they lie. */
#include "compiler/cost/choices.h"
#include "compiler/cost/fit.h"
#include <limits.h>
#include <math.h>
#include <sys/param.h>

enum { MAX_VECTORIZED_PRIVATE_BYTES = 1 << 20, JOINED_VECTORS = 4 };

/* How much better than the usual way another must look, given how rough the estimates are. */
static const double OTHER_AXIS_MARGIN = 1.3;
static const double FEWER_LANES_MARGIN = 1.1;

static const double LEAST_DENSER_COVERAGE = 0.9;

static bool must_be_scalar(const struct unit *unit)
{
    return unit->request->target.lanes == 1 || unit->is_hurried || unit->info->flags & KERNEL_UNOPTIMIZED ||
           fit_private_bytes(unit, unit->kernel) > MAX_VECTORIZED_PRIVATE_BYTES;
}

struct tile cost_choose_lanes(struct unit *unit)
{
    struct target target = unit->request->target;
    unsigned lanes = target.lanes ?: target_usual_lanes(target);
    if (unit->plan->is_flat)
        lanes = kernel_sub_group_size(unit->info, target);
    else if (must_be_scalar(unit))
        lanes = 1;
    return fit_make_tile(unit->plan, lanes, 1, lanes, 0);
}

bool cost_fills_lanes(const struct plan *plan, const struct tile *vector)
{
    return fit_usual_extent(plan, 0) * fit_usual_extent(plan, 1) * fit_usual_extent(plan, 2) >=
           vector->lanes / 2.0;
}

/* The widest rows that leave no more lanes idle than narrower ones would. */
static struct tile shape_vector(const struct plan *plan, unsigned lanes, unsigned across)
{
    struct tile best = fit_make_tile(plan, lanes, 1, lanes, across);
    for (unsigned columns = lanes / 2; columns > 0 && plan->facts.local_size[best.down]; columns /= 2) {
        struct tile tile = fit_make_tile(plan, lanes, 1, columns, across);
        if (fit_coverage(plan, &tile, ceil) > OTHER_AXIS_MARGIN * fit_coverage(plan, &best, ceil))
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

/* More lanes fill the registers with bytes or shorts, but split the words. Only a trial tells. */
static struct tile offer_denser(struct unit *unit, struct tile vector)
{
    unsigned lanes = unit_isa(unit)->register_bytes / narrowest_arithmetic(unit->kernel);
    for (; lanes > vector.lanes; lanes /= 2) {
        struct tile denser = shape_vector(unit->plan, lanes, vector.across);
        if (fit_coverage(unit->plan, &denser, ceil) >= LEAST_DENSER_COVERAGE) {
            unit->code.challengers |= 1 << TILING_DENSER;
            return unit->request->tiling.lanes == TILING_DENSER ? denser : vector;
        }
    }
    return vector;
}

static bool knows_local_size(const struct plan *plan)
{
    return plan->facts.local_size[0] && plan->facts.local_size[1] && plan->facts.local_size[2];
}

static struct tile choose_fastest_vector(struct unit *unit)
{
    const struct plan *plan = unit->plan;
    struct tile best = cost_choose_lanes(unit);
    if (plan->is_flat || best.lanes == 1 || !unit->request->tuned || !knows_local_size(plan))
        return best;
    unsigned lanes = best.lanes;
    best = shape_vector(plan, lanes, 0);
    double least = fit_vector_cycles(unit, &best);
    for (unsigned across = 1; across < 3; across++) {
        struct tile tile = shape_vector(plan, lanes, across);
        double cycles =
            fit_usual_extent(plan, across) > 1 ? OTHER_AXIS_MARGIN * fit_vector_cycles(unit, &tile) : least;
        best = cycles < least ? tile : best;
        least = fmin(least, cycles);
    }
    if (unit->request->target.lanes)
        return best;
    /* Half as many lanes still fill a register with 64-bit values, and need half as many registers. */
    struct tile half = shape_vector(plan, lanes / 2, best.across);
    double margin = FEWER_LANES_MARGIN * (best.across ? OTHER_AXIS_MARGIN : 1);
    return margin * fit_vector_cycles(unit, &half) < least ? half : offer_denser(unit, best);
}

unsigned cost_count_joined_groups(struct unit *unit)
{
    const struct launch_facts *facts = &unit->plan->facts;
    uint64_t items = facts->local_size[0] * facts->local_size[1] * facts->local_size[2];
    unsigned lanes = cost_choose_lanes(unit).lanes, groups = 1;
    while (lanes > 1 && items && groups < facts->box_groups && groups * items < JOINED_VECTORS * lanes &&
           2 * groups * items * fit_private_bytes(unit, unit->kernel) <= MAX_VECTORIZED_PRIVATE_BYTES)
        groups *= 2;
    return groups;
}

double cost_box_cycles(struct unit *unit)
{
    const struct plan *plan = unit->plan;
    struct tile scalar = fit_make_tile(plan, 1, 1, 1, 0);
    struct tile vector = shape_vector(plan, cost_choose_lanes(unit).lanes, 0);
    double least = fit_vector_cycles(unit, &scalar);
    for (unsigned vectors = 1; vectors <= JOINED_VECTORS; vectors *= 2) {
        unsigned columns = vector.columns == vector.lanes ? vectors * vector.lanes : vector.columns;
        struct tile tile = fit_make_tile(plan, vector.lanes, vectors, columns, 0);
        least = fmin(least, fit_vector_cycles(unit, &tile));
    }
    return least;
}

/* Across a barrier each lane keeps private memory, even one that a thin group leaves idle. */
static bool fits_in_memory(const struct unit *unit, const struct tile *vector)
{
    const struct plan *plan = unit->plan;
    double slots = knows_local_size(plan) ? fit_usual_extent(plan, 0) * fit_usual_extent(plan, 1) *
                                                fit_usual_extent(plan, 2) / fit_coverage(plan, vector, ceil)
                                          : (double)kernel_group_limit(unit->info) * vector->lanes;
    return slots * (double)fit_private_bytes(unit, unit->kernel) <= MAX_GROUP_PRIVATE_BYTES;
}

struct tile cost_choose_vector(struct unit *unit)
{
    const struct plan *plan = unit->plan;
    struct tile vector = choose_fastest_vector(unit);
    while (plan->synchronization.has_barriers && !plan->is_flat && vector.lanes > 1 &&
           !fits_in_memory(unit, &vector))
        vector = shape_vector(plan, vector.lanes / 2, vector.across);
    return vector;
}
