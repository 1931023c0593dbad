/* The cost model's choices of what to tell the caches about a whole kernel. */
#include "compiler/analysis/addresses.h"
#include "compiler/cost/choices.h"
#include "compiler/cost/fit.h"
#include "compiler/cost/timings.h"

enum { MAX_TRACKED_STREAMS = 32, LEAST_ITEMS_FOR_ATOMIC_CACHE = 256 };

static const double STREAMING_CYCLES_PER_BYTE = 0.7;

static bool is_stream(const struct shapes *shapes, LLVMValueRef instruction)
{
    LLVMValueRef pointer = ir_access_pointer(instruction);
    return pointer && ir_pointer_space(pointer) == SPACE_GLOBAL && !ir_metadata(instruction, "nontemporal") &&
           !flow_node_of(shapes->flow, instruction)->loop && shape_offset(shape_of(shapes, pointer), 1) > 0 &&
           !has_distant_lanes(shape_of(shapes, pointer));
}

struct list cost_find_untracked_streams(const struct shapes *shapes)
{
    struct arena *arena = shapes->unit->arena;
    struct list instructions = flow_instructions(shapes->flow, 0, shapes->flow->count);
    struct list streams = {.arena = arena};
    struct map rows = {.arena = arena}; /* pointer -> the set of its stretches that have a stream */
    for (unsigned i = 0; i < instructions.count; i++) {
        if (!is_stream(shapes, instructions.items[i]))
            continue;
        int64_t offset;
        LLVMValueRef row = address_split(ir_access_pointer(instructions.items[i]), &offset);
        struct map *stretches = map_get(&rows, row);
        if (!stretches) {
            stretches = ARENA_NEW(arena, struct map, 1);
            stretches->arena = arena;
            map_put(&rows, row, stretches);
        }
        if (map_add(stretches,
                    ir_int64(shapes->unit->context, (offset + FAR_STRIDE_BYTES / 2) & -FAR_STRIDE_BYTES)))
            list_push(&streams, instructions.items[i]);
    }
    return streams.count > MAX_TRACKED_STREAMS ? streams : (struct list){0};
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
