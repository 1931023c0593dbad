/* Decides once how a kernel synchronizes, before any pass can move or outline what shows it.
 *
 * Leaves: plan->synchronization, and calls that LLVM can neither drop nor copy into other paths.
 *   - CALL_GIVE_TURN in each loop that may wait for another work-item.
 *   - Pins in each loop around a sub-group function. The vectorizer lets lanes meet at the end of each loop,
 *     so the loops decide which lanes call together, and must stay as the source has them. */
#include "compiler/analysis/synchronization.h"
#include "compiler/analysis/objects.h"
#include "compiler/analysis/waits.h"

/* Not a pure call, or LLVM would infer one pinned branch from another. */
static LLVMValueRef build_opaque_call(struct unit *unit, const char *name, LLVMTypeRef type,
                                      LLVMValueRef operand)
{
    LLVMValueRef call = ir_build_call(unit->builder, name, type, &operand, operand != NULL);
    ir_add_attribute(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex, "convergent", 0);
    ir_add_attribute(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex, "nounwind", 0);
    return call;
}

LLVMValueRef build_pinned_condition(struct unit *unit, LLVMValueRef condition)
{
    return build_opaque_call(unit, CALL_PINNED_CONDITION, LLVMTypeOf(condition), condition);
}

static bool is_barrier(LLVMValueRef instruction)
{
    return ir_calls(instruction, CALL_BARRIER);
}

void build_marker(struct unit *unit, const char *name, LLVMValueRef position)
{
    LLVMPositionBuilderBefore(unit->builder, position);
    build_opaque_call(unit, name, LLVMVoidTypeInContext(unit->context), NULL);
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

/* The others must get to see each state that the loop passes through, such as a lock that is free. */
static void give_turns(struct unit *unit, const struct flow *flow, const struct loop *loop,
                       struct map *marked)
{
    struct list instructions = loop_instructions(flow, loop);
    for (unsigned i = 0; i < instructions.count; i++)
        if (signals(unit, instructions.items[i]) && map_add(marked, instructions.items[i]))
            build_marker(unit, CALL_GIVE_TURN_MIDWAY, instructions.items[i]);
    build_marker(unit, CALL_GIVE_TURN, LLVMGetBasicBlockTerminator(loop->latch->block));
}

/* Returns the last node outside all loops that every wait comes after, or NULL if nothing waits. */
static const struct node *mark_waits(struct unit *unit, const struct flow *flow)
{
    const struct node *before = NULL;
    struct map marked = {.arena = unit->arena};
    const struct wait *waits = waits_find(unit, flow);
    for (unsigned i = 0; i < flow->loops.count; i++) {
        const struct loop *loop = flow->loops.items[i];
        unit->code.can_wait |= waits[i].is_beyond_group;
        if (waits[i].retry)
            ir_mark(waits[i].retry, MARK_RETRY);
        if (!waits[i].read || has_barrier_on_each_trip(flow, loop))
            continue;
        unit_report(unit, waits[i].read, "waits for another work-item, so they take turns");
        give_turns(unit, flow, loop, &marked);
        before = before ? before : loop->header;
        while (before->loop || !node_dominates(before, loop->header))
            before = before->dominator;
    }
    return before;
}

static bool has_side_exit(const struct flow *flow, const struct loop *loop)
{
    for (unsigned i = loop->header->index; i < loop->end->index; i++)
        if (loop_may_leave_from(loop, flow->nodes[i]) && !loop_always_passes(loop, flow->nodes[i]))
            return true;
    return false;
}

/* LLVM has three ways to change which blocks a loop holds. It merges an empty header with that of an inner
 * loop. It leads a block straight to the exit that its values imply. And it folds branches on a launch's
 * constants, in an exit or in an inner loop, until a block can reach only an exit that some trips skip. */
static void pin_loop(struct unit *unit, const struct flow *flow, const struct loop *loop)
{
    bool has_inner_loop = false, may_lose_blocks = has_side_exit(flow, loop);
    for (unsigned i = loop->header->index; i < loop->end->index; i++) {
        const struct node *node = flow->nodes[i];
        bool is_inner = node->loop != loop, is_exit = loop_may_leave_from(loop, node);
        has_inner_loop |= is_inner;
        if (node->successor_count < 2)
            continue;
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);
        LLVMPositionBuilderBefore(unit->builder, branch);
        if (may_lose_blocks && (is_inner || (is_exit && !loop_always_passes(loop, node))))
            LLVMSetCondition(branch, build_pinned_condition(unit, LLVMGetCondition(branch)));
        else if (is_exit)
            build_marker(unit, CALL_PIN, branch);
    }
    if (has_inner_loop)
        build_marker(unit, CALL_PIN, ir_first_after_phis(loop->header->block));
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
        if (ir_calls(instructions.items[i], CALL_PINNED_CONDITION))
            ir_replace(instructions.items[i], LLVMGetOperand(instructions.items[i], 0));
        else if (ir_calls(instructions.items[i], CALL_PIN))
            LLVMInstructionEraseFromParent(instructions.items[i]);
}

static bool leads_to_cross_lane(struct unit *unit, const struct flow *flow, const struct node *start)
{
    bool *is_reached = ARENA_NEW(unit->arena, bool, flow->count);
    is_reached[start->index] = true;
    for (unsigned i = start->index; i < flow->count; i++)
        for (unsigned edge = 0; is_reached[i] && edge < flow->nodes[i]->successor_count; edge++)
            is_reached[flow->nodes[i]->successors[edge]->index] = true;
    struct list later = flow_instructions(flow, start->index + 1, flow->count);
    for (unsigned i = 0; i < later.count; i++)
        if (is_cross_lane(later.items[i]) && is_reached[flow_node_of(flow, later.items[i])->index])
            return true;
    return false;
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
    bool watches = false, orders = false;
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        synchronization->has_barriers |= is_barrier(instruction);
        synchronization->reaches_beyond_group |=
            orders_memory(instruction) && orders_beyond_group(unit, instruction);
        watches |= watches_memory(unit, instruction);
        orders |= orders_memory(instruction);
        synchronization->crosses_lanes |= is_cross_lane(instruction);
    }
    if (watches || orders || synchronization->crosses_lanes) {
        if (!flow_prepare(unit, unit->kernel))
            return false;
        const struct flow *flow = flow_describe(unit, unit->kernel);
        const struct node *before_waits = mark_waits(unit, flow);
        synchronization->has_waits = before_waits;
        pin_loops(unit, flow);
        /* A region that waits runs one work-item at a time. What comes before or beside it need not. */
        if (before_waits && !synchronization->has_barriers &&
            !leads_to_cross_lane(unit, flow, before_waits)) {
            build_marker(unit, CALL_BARRIER, LLVMGetBasicBlockTerminator(before_waits->block));
            synchronization->has_barriers = true;
        }
    }
    synchronization->hands_over = synchronization->has_waits || (watches && orders);
    synchronization->reaches_beyond_group |= unit->code.can_wait;
    return true;
}
