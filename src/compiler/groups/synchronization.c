/* Decides once how a kernel synchronizes, before any pass can move or outline what shows it.
 *
 * Leaves: plan->synchronization, and calls that LLVM can neither drop nor copy into other paths.
 *   - CALL_GIVE_TURN on the way round each loop that may wait for another work-item.
 *   - Pins in each loop around a sub-group function. The vectorizer lets lanes meet at the end of each loop,
 *     so the loops decide which lanes call together, and must stay as the source has them. */
#include "compiler/groups/synchronization.h"
#include "compiler/analysis/objects.h"
#include "compiler/analysis/waits.h"
#include "compiler/groups/passes.h"
#include "compiler/vectorize/cross_lane.h"

#define CALL_PIN_HEADER "__weft_pin_header"
#define CALL_PIN_EXIT "__weft_pin_exit" /* gives its operand */

static bool is_barrier(LLVMValueRef instruction)
{
    return ir_calls(instruction, "__weft_barrier");
}

static void build_marker(struct unit *unit, const char *name, LLVMValueRef position)
{
    LLVMPositionBuilderBefore(unit->builder, position);
    LLVMValueRef call = ir_build_call(unit->builder, name, LLVMVoidTypeInContext(unit->context), NULL, 0);
    ir_add_attribute(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex, "convergent", 0);
    ir_add_attribute(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex, "nounwind", 0);
}

/* A barrier lets the others run too. */
static bool has_barrier_on_each_trip(const struct flow *flow, const struct loop *loop)
{
    struct list instructions = loop_instructions(flow, loop);
    for (unsigned i = 0; i < instructions.count; i++)
        if (is_barrier(instructions.items[i]) &&
            loop_always_passes(loop, flow_node_of(flow, instructions.items[i])))
            return true;
    return false;
}

/* Returns the last node outside all loops that every wait comes after, or NULL if nothing waits. */
static const struct node *mark_waits(struct unit *unit, const struct flow *flow)
{
    const struct node *before = NULL;
    const struct wait *waits = waits_find(unit, flow);
    for (unsigned i = 0; i < flow->loops.count; i++) {
        const struct loop *loop = flow->loops.items[i];
        unit->code.can_wait |= waits[i].is_beyond_group;
        if (waits[i].retry)
            ir_mark(waits[i].retry, MARK_RETRY);
        if (!waits[i].read || has_barrier_on_each_trip(flow, loop))
            continue;
        unit_report(unit, waits[i].read, "waits for another work-item, so they take turns");
        build_marker(unit, CALL_GIVE_TURN, LLVMGetBasicBlockTerminator(loop->latch->block));
        before = before ? before : loop->header;
        while (before->loop || !node_dominates(before, loop->header))
            before = before->dominator;
    }
    return before;
}

/* An empty header would be merged with that of an inner loop. An exit that a launch's constants decide would
 * take the blocks before it out of the loop, unless every trip passes it. */
static void pin_loop(struct unit *unit, const struct flow *flow, const struct loop *loop)
{
    bool has_inner_loop = false;
    for (unsigned i = loop->header->index; i < loop->end->index; i++) {
        const struct node *node = flow->nodes[i];
        has_inner_loop |= node->loop != loop;
        if (!loop_may_leave_from(loop, node) || loop_always_passes(loop, node))
            continue;
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);
        LLVMValueRef condition = LLVMGetCondition(branch);
        LLVMPositionBuilderBefore(unit->builder, branch);
        LLVMSetCondition(
            branch, ir_build_pure_call(unit->builder, CALL_PIN_EXIT, LLVMTypeOf(condition), &condition, 1));
    }
    if (has_inner_loop)
        build_marker(unit, CALL_PIN_HEADER, ir_first_after_phis(loop->header->block));
}

static void pin_loops(struct unit *unit, const struct flow *flow)
{
    struct list instructions = flow_instructions(flow, 0, flow->count);
    struct map pinned = {.arena = unit->arena};
    for (unsigned i = 0; i < instructions.count; i++)
        for (struct loop *loop = flow_node_of(flow, instructions.items[i])->loop;
             loop && is_cross_lane(instructions.items[i]) && map_add(&pinned, loop); loop = loop->parent)
            pin_loop(unit, flow, loop);
}

void unpin_loops(struct unit *unit, LLVMValueRef function)
{
    struct list instructions = ir_instructions(unit->arena, function);
    for (unsigned i = 0; i < instructions.count; i++)
        if (ir_calls(instructions.items[i], CALL_PIN_EXIT))
            ir_replace(instructions.items[i], LLVMGetOperand(instructions.items[i], 0));
        else if (ir_calls(instructions.items[i], CALL_PIN_HEADER))
            LLVMInstructionEraseFromParent(instructions.items[i]);
}

static bool orders_beyond_group(const struct unit *unit, LLVMValueRef instruction)
{
    if (LLVMIsAFenceInst(instruction))
        return !LLVMIsAtomicSingleThread(instruction);
    struct object object = object_of(unit, ir_access_pointer(instruction));
    return object_is_global(&object);
}

bool classify_synchronization(struct unit *unit)
{
    struct synchronization *synchronization = &unit->plan->synchronization;
    struct list instructions = ir_instructions(unit->arena, unit->kernel);
    bool watches = false, orders = false, crosses_lanes = false;
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        synchronization->has_barriers |= is_barrier(instruction);
        synchronization->reaches_beyond_group |=
            orders_memory(instruction) && orders_beyond_group(unit, instruction);
        watches |= watches_memory(unit, instruction);
        orders |= orders_memory(instruction);
        crosses_lanes |= is_cross_lane(instruction);
    }
    if (watches || orders || crosses_lanes) {
        if (!flow_prepare(unit, unit->kernel))
            return false;
        const struct flow *flow = flow_describe(unit, unit->kernel);
        const struct node *before_waits = mark_waits(unit, flow);
        synchronization->has_waits = before_waits;
        pin_loops(unit, flow);
        /* A region that waits runs one work-item at a time. What comes before it need not. */
        if (before_waits && !synchronization->has_barriers && !crosses_lanes) {
            build_marker(unit, "__weft_barrier", LLVMGetBasicBlockTerminator(before_waits->block));
            synchronization->has_barriers = true;
        }
    }
    synchronization->hands_over = synchronization->has_waits || (watches && orders);
    synchronization->reaches_beyond_group |= unit->code.can_wait;
    return true;
}
