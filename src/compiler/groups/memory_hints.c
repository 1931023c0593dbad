/* Tells the caches what a tuned variant is about to do: fetches ahead in loops that stride too far for
 * the hardware to follow, and streams output that would only push everything else out. */
#include "compiler/bridge/analysis.h"
#include "compiler/groups/cost.h"
#include "compiler/groups/passes.h"
#include "compiler/vectorize/addresses.h"

static void add_prefetch(struct unit *unit, LLVMValueRef load, int64_t distance)
{
    LLVMTypeRef type = LLVMInt32TypeInContext(unit->context);
    enum { FOR_READING = 0, INTO_ALL_CACHES = 3, OF_DATA = 1 };
    LLVMPositionBuilderBefore(unit->builder, load);
    LLVMValueRef arguments[] = {
        ir_build_offset(unit->builder, LLVMGetOperand(load, 0), ir_integer(LLVMInt64TypeInContext(unit->context), distance)),
        ir_integer(type, FOR_READING), ir_integer(type, INTO_ALL_CACHES), ir_integer(type, OF_DATA)};
    ir_build_intrinsic(unit->builder, "llvm.prefetch", LLVMVoidTypeInContext(unit->context), arguments, 4);
}

static void prefetch_in_loop(const struct shapes *shapes, const struct loop *loop)
{
    struct list instructions = loop_instructions(shapes->flow, loop);
    struct map rows = {.arena = shapes->unit->arena};
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef load = LLVMIsALoadInst(instructions.items[i]);
        int64_t offset;
        if (!load || flow_node_of(shapes->flow, load)->loop != loop || !map_add(&rows, address_split(LLVMGetOperand(load, 0), &offset)))
            continue;
        int64_t distance = cost_choose_prefetch_distance(shapes, loop, load);
        if (distance)
            add_prefetch(shapes->unit, load, distance);
    }
}

static LLVMValueRef buffer_of(LLVMValueRef access)
{
    LLVMValueRef object;
    bool is_single = ir_access_pointer(access) && bridge_underlying_objects(ir_access_pointer(access), &object, 1) == 1;
    return is_single && ir_calls_prefix(object, "__weft_buffer") ? object : NULL;
}

static void stream_outputs(struct unit *unit)
{
    struct list instructions = ir_instructions(unit->arena, unit->kernel);
    struct map read = {.arena = unit->arena};
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        /* What synchronizes with other groups would have to wait for the streams. */
        if (LLVMIsAFenceInst(instruction) || (ir_access_pointer(instruction) && LLVMIsAtomic(instruction)) || ir_calls_prefix(instruction, "__weft_worker"))
            return;
        if (LLVMIsALoadInst(instruction) && buffer_of(instruction))
            map_add(&read, buffer_of(instruction));
    }
    LLVMMetadataRef one = LLVMValueAsMetadata(ir_integer(LLVMInt32TypeInContext(unit->context), 1));
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef buffer = LLVMIsAStoreInst(instructions.items[i]) ? buffer_of(instructions.items[i]) : NULL;
        unsigned argument = buffer ? ir_constant_operand(buffer, 0) : 0;
        if (buffer && !map_get(&read, buffer) && argument < 64 && unit->plan->facts.distinct_arguments >> argument & 1) {
            ir_set_metadata(instructions.items[i], "nontemporal", LLVMMetadataAsValue(unit->context, LLVMMDNodeInContext2(unit->context, &one, 1)));
            unit->plan->has_streaming_stores = true;
        }
    }
}

bool hint_memory_use(struct unit *unit)
{
    const struct plan *plan = unit->plan;
    if (!unit->request->tuned || plan->vector.lanes == 1)
        return true;
    if (plan->facts.is_streaming && unit->request->target.isa != ISA_NEON)
        stream_outputs(unit);
    const struct flow *flow = flow_describe(unit, unit->kernel);
    const struct shapes *shapes = flow->loops.count ? shapes_analyse(unit, flow, &plan->vector) : NULL;
    flow_count_trips(flow);
    for (unsigned i = 0; i < flow->loops.count; i++)
        prefetch_in_loop(shapes, flow->loops.items[i]);
    return true;
}
