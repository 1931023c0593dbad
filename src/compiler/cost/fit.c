#include "compiler/cost/fit.h"
#include "compiler/analysis/assumptions.h"
#include "compiler/bridge/edit.h"
#include "compiler/cost/estimate.h"
#include "compiler/unit/kept.h"
#include <math.h>

struct tile fit_make_tile(const struct plan *plan, unsigned lanes, unsigned vectors, unsigned columns,
                          unsigned across)
{
    struct tile tile = {lanes, vectors, columns, across, across == 0 ? 1 : 0, {false}};
    for (unsigned d = 0; d < 3; d++)
        tile.covers[d] = plan_extent(plan, d) && plan_extent(plan, d) <= tile_extent(&tile, d);
    return tile;
}

uint64_t fit_private_bytes(const struct unit *unit, LLVMValueRef function)
{
    uint64_t bytes = 0;
    FOR_EACH_FUNCTION(owner, unit->module)
        if (owner == function || (is_kept(owner) && !LLVMIsDeclaration(owner)))
            FOR_EACH_INSTRUCTION(instruction, LLVMGetEntryBasicBlock(owner))
                if (LLVMIsAAllocaInst(instruction))
                    bytes += LLVMABISizeOfType(unit->layout, LLVMGetAllocatedType(instruction));
    return bytes;
}

double fit_usual_extent(const struct plan *plan, unsigned dimension)
{
    const struct launch_facts *facts = &plan->facts;
    double local = (double)facts->local_size[dimension];
    double global = (double)facts->global_size[dimension];
    if (plan_extent(plan, dimension))
        return (double)plan_extent(plan, dimension);
    if (plan->spans[dimension] && plan->joined_groups)
        return local * plan->joined_groups;
    if (plan->spans[dimension] && global)
        return dimension == 0 && facts->global_size[1] != 1 ? global
                                                            : fmax(local, exp2(floor(log2(global / 8))));
    if (plan->spans[dimension] && dimension == 0)
        return GUESSED_EXTENT;
    return local ? local : dimension == 0 ? 64 : 1;
}

double fit_coverage(const struct plan *plan, const struct tile *tile, double (*round_tiles)(double))
{
    double share = 1;
    for (unsigned d = 0; d < 3; d++)
        share *= round_tiles(fit_usual_extent(plan, d) / tile_extent(tile, d)) * tile_extent(tile, d) /
                 fit_usual_extent(plan, d);
    return share > 1 ? 1 / share : share;
}

const struct flow *fit_sketch(struct unit *unit, LLVMValueRef function, const struct tile *vector,
                              bool *assumes)
{
    LLVMValueRef copy = bridge_clone_function(function);
    *assumes = assumptions_hoist(unit, copy, vector);
    const struct flow *flow = flow_describe(unit, copy);
    flow_count_trips(flow);
    return flow;
}

double fit_vector_cycles(struct unit *unit, const struct tile *vector)
{
    bool assumes;
    const struct flow *flow = fit_sketch(unit, unit->kernel, vector, &assumes);
    double cycles =
        estimate_tile(unit, flow, vector).cycles_per_item / fit_coverage(unit->plan, vector, ceil);
    LLVMDeleteFunction(flow->function);
    return cycles;
}
