/* Tells the caches what a tuned variant is about to do: fetches ahead in loops that stride too far for
 * the hardware to follow, and streams output that would only push everything else out. Also marks the atomics
 * that may wait. */
#include "compiler/groups/cost/choices.h"
#include "compiler/groups/deferred_atomics.h"
#include "compiler/groups/passes.h"
#include "compiler/vectorize/addresses.h"

static void add_prefetch(struct unit *unit, LLVMValueRef load, int64_t distance)
{
    LLVMValueRef bytes = ir_integer(LLVMInt64TypeInContext(unit->context), distance);
    LLVMPositionBuilderBefore(unit->builder, load);
    ir_build_prefetch(unit->builder, ir_build_offset(unit->builder, LLVMGetOperand(load, 0), bytes), false);
}

static void prefetch_in_loop(const struct shapes *shapes, const struct loop *loop)
{
    struct list instructions = loop_instructions(shapes->flow, loop);
    struct map rows = {.arena = shapes->unit->arena};
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef load = LLVMIsALoadInst(instructions.items[i]);
        int64_t offset;
        if (!load || flow_node_of(shapes->flow, load)->loop != loop ||
            !map_add(&rows, address_split(LLVMGetOperand(load, 0), &offset)))
            continue;
        int64_t distance = cost_choose_prefetch_distance(shapes, loop, load);
        if (distance)
            add_prefetch(shapes->unit, load, distance);
    }
}

static void stream_outputs(struct unit *unit, const struct buffer_uses *uses)
{
    LLVMMetadataRef one = LLVMValueAsMetadata(ir_integer(LLVMInt32TypeInContext(unit->context), 1));
    LLVMValueRef hint = LLVMMetadataAsValue(unit->context, LLVMMDNodeInContext2(unit->context, &one, 1));
    for (unsigned argument = 0; argument < MAX_TRACKED_ARGUMENTS; argument++) {
        const struct list *accesses = &uses->accesses[argument];
        bool is_only_written = true;
        for (unsigned i = 0; is_only_written && i < accesses->count; i++)
            is_only_written = LLVMIsAStoreInst(accesses->items[i]) && !LLVMIsAtomic(accesses->items[i]);
        for (unsigned i = 0; is_only_written && i < accesses->count; i++) {
            ir_set_metadata(accesses->items[i], "nontemporal", hint);
            unit->plan->has_streaming_stores = true;
        }
    }
}

bool hint_memory_use(struct unit *unit)
{
    const struct plan *plan = unit->plan;
    if (!unit->request->tuned)
        return true;
    struct buffer_uses uses = buffer_uses_find(unit);
    if (cost_affords_atomic_cache(plan))
        mark_deferred_atomics(unit, &uses);
    if (plan->vector.lanes == 1)
        return true;
    if (plan->facts.is_streaming && unit->request->target.isa != ISA_NEON)
        stream_outputs(unit, &uses);
    const struct flow *flow = flow_describe(unit, unit->kernel);
    const struct shapes *shapes = flow->loops.count ? shapes_analyse(unit, flow, &plan->vector) : NULL;
    flow_count_trips(flow);
    for (unsigned i = 0; i < flow->loops.count; i++)
        prefetch_in_loop(shapes, flow->loops.items[i]);
    return true;
}
