/* Fetches ahead where strides are too long or streams too many for the hardware to follow.
 *
 * Needs: narrow addresses, and the kernel's vector.
 * Leaves: calls of llvm.prefetch before some accesses.
 * Precondition: none, since a prefetch cannot fault. */
#include "compiler/analysis/addresses.h"
#include "compiler/cost/choices.h"
#include "compiler/optimize/passes.h"

enum { STREAM_BYTES = 2048 }; /* accesses nearer than this are taken for one stream */

static void add_prefetch(struct unit *unit, LLVMValueRef access, int64_t distance)
{
    LLVMValueRef bytes = ir_int64(unit->context, distance);
    LLVMPositionBuilderBefore(unit->builder, access);
    ir_build_prefetch(unit->builder, ir_build_offset(unit->builder, ir_access_pointer(access), bytes), false);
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

/* One access of each run of memory that the next tile will carry on with. */
static struct list find_streams(const struct shapes *shapes)
{
    struct list instructions = flow_instructions(shapes->flow, 0, shapes->flow->count);
    struct list streams = {.arena = shapes->unit->arena};
    struct map seen = {.arena = shapes->unit->arena};
    LLVMTypeRef word = LLVMInt64TypeInContext(shapes->unit->context);
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef access = instructions.items[i];
        int64_t offset;
        if (!cost_is_stream(shapes, access))
            continue;
        LLVMValueRef row = address_split(ir_access_pointer(access), &offset);
        struct map *offsets = map_get(&seen, row);
        if (!offsets) {
            offsets = ARENA_NEW(seen.arena, struct map, 1);
            offsets->arena = seen.arena;
            map_put(&seen, row, offsets);
        }
        if (map_add(offsets, ir_integer(word, (offset + STREAM_BYTES / 2) & -STREAM_BYTES)))
            list_push(&streams, access);
    }
    return streams;
}

bool prefetch_strides(struct unit *unit)
{
    const struct flow *flow = flow_describe(unit, unit->kernel);
    if (unit->plan->vector.lanes == 1 || !flow->loops.count)
        return true;
    const struct shapes *shapes = shapes_analyse(unit, flow, &unit->plan->vector);
    flow_count_trips(flow);
    for (unsigned i = 0; i < flow->loops.count; i++)
        prefetch_in_loop(shapes, flow->loops.items[i]);
    return true;
}

bool prefetch_streams(struct unit *unit)
{
    if (unit->plan->vector.lanes == 1)
        return true;
    struct list streams =
        find_streams(shapes_analyse(unit, flow_describe(unit, unit->kernel), &unit->plan->vector));
    int64_t distance = cost_choose_stream_distance(streams.count);
    for (unsigned i = 0; distance && i < streams.count; i++)
        add_prefetch(unit, streams.items[i], distance);
    return true;
}
