/* Fetches ahead where strides are too long, or streams too many, for the hardware to follow.
 *
 * Needs: narrow addresses, and the kernel's vector.
 * Leaves: calls of llvm.prefetch before some accesses.
 * Precondition: none, since a prefetch cannot fault. */
#include "compiler/analysis/addresses.h"
#include "compiler/cost/choices.h"
#include "compiler/optimize/passes.h"

static void add_prefetch(struct unit *unit, LLVMValueRef access, int64_t distance, enum prefetch_kind kind)
{
    LLVMValueRef bytes = ir_int64(unit->context, distance);
    LLVMPositionBuilderBefore(unit->builder, access);
    ir_build_prefetch(unit->builder, ir_build_offset(unit->builder, ir_access_pointer(access), bytes), kind);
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
            add_prefetch(shapes->unit, load, distance, PREFETCH_TO_READ);
    }
}

bool prefetch_ahead(struct unit *unit)
{
    const struct flow *flow = flow_describe(unit, unit->kernel);
    if (unit->plan->vector.lanes == 1)
        return true;
    const struct shapes *shapes = shapes_analyse(unit, flow, &unit->plan->vector);
    struct list streams = cost_find_untracked_streams(shapes);
    for (LLVMValueRef access; (access = list_pop(&streams));)
        add_prefetch(unit, access,
                     PREFETCH_ITEMS * shape_offset(shape_of(shapes, ir_access_pointer(access)), 1),
                     PREFETCH_FOR_LATER);
    flow_count_trips(flow);
    for (unsigned i = 0; i < flow->loops.count; i++)
        prefetch_in_loop(shapes, flow->loops.items[i]);
    return true;
}
