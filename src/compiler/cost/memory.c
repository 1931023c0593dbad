/* The cost model's choices of what to tell the caches about a whole kernel. */
#include "compiler/cost/choices.h"
#include "compiler/cost/fit.h"

enum { LEAST_ITEMS_FOR_ATOMIC_CACHE = 256 };

static const double STREAMING_CYCLES_PER_BYTE = 0.7;

bool cost_affords_streaming(struct unit *unit, const struct list *stores)
{
    const struct flow *flow = flow_describe(unit, unit->kernel);
    double bytes = 0;
    for (unsigned i = 0; i < stores->count; i++) {
        if (flow_node_of(flow, stores->items[i])->loop)
            return true;
        bytes += (double)LLVMStoreSizeOfType(unit->layout, ir_access_type(stores->items[i]));
    }
    return bytes && fit_vector_cycles(unit, &unit->plan->vector) < STREAMING_CYCLES_PER_BYTE * bytes;
}

bool cost_affords_atomic_cache(struct unit *unit)
{
    const uint64_t *size = unit->plan->facts.global_size;
    if (size[0] && size[1] && size[2] && size[0] * size[1] * size[2] < LEAST_ITEMS_FOR_ATOMIC_CACHE)
        return false;
    unit->code.challengers |= 1 << TILING_DIRECT;
    return unit->request->tiling.atomics != TILING_DIRECT;
}
