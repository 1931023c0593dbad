/* Moves each compare-exchange retry loop into a function, which the vectorizer calls item by item. Run in
 * step, n lanes that update one place would need n rounds of n attempts.
 *
 * Needs: MARK_RETRY, from `synchronization`.
 * Precondition: the loop waits for nobody and has no loop or kept call inside it. Any of Weft's intrinsics in
 * it is lanewise, or has constant operands and no effect, and so can move before it. Adding 0 becomes a load
 * only if it is relaxed and the loop has no way out but the exchange's success, which then orders all that it
 * did.
 */
#include "compiler/analysis/flow.h"
#include "compiler/analysis/synchronization.h"
#include "compiler/analysis/waits.h"
#include "compiler/bridge/analysis.h"
#include "compiler/bridge/edit.h"
#include "compiler/groups/passes.h"
#include "compiler/unit/kept.h"

static bool has_constant_operands(LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (!LLVMIsAConstant(LLVMGetOperand(instruction, i)))
            return false;
    return true;
}

static bool is_retry_loop(const struct flow *flow, const struct loop *loop)
{
    struct list instructions = loop_instructions(flow, loop);
    bool retries = false;
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        if (flow_node_of(flow, instruction)->loop != loop || kept_callee(instruction))
            return false;
        if (is_stand_in(instruction) &&
            (bridge_has_side_effects(instruction) || !has_constant_operands(instruction)))
            return false;
        retries |= ir_metadata(instruction, MARK_RETRY) != NULL;
    }
    return retries;
}

static void read_without_locking(struct unit *unit, const struct flow *flow, const struct loop *loop)
{
    unsigned exits = 0;
    for (unsigned i = loop->header->index; i < loop->end->index; i++)
        exits += loop_may_leave_from(loop, flow->nodes[i]);
    struct list instructions = loop_instructions(flow, loop);
    for (LLVMValueRef update; exits == 1 && (update = list_pop(&instructions));) {
        if (!is_update_by_zero(update) || orders_memory(update))
            continue;
        LLVMPositionBuilderBefore(unit->builder, update);
        LLVMValueRef load = LLVMBuildLoad2(unit->builder, LLVMTypeOf(update), ir_access_pointer(update), "");
        LLVMSetOrdering(load, LLVMAtomicOrderingMonotonic);
        LLVMSetAlignment(load, LLVMGetAlignment(update));
        ir_replace(update, load);
    }
}

/* Stand-ins mean something only in the kernel, so they stay behind. */
static struct block_set detach(const struct flow *flow, const struct loop *loop)
{
    unsigned count = loop->end->index - loop->header->index;
    struct block_set set = {ARENA_NEW(flow->loops.arena, LLVMBasicBlockRef, count), count};
    for (unsigned i = 0; i < count; i++) {
        set.blocks[i] = flow->nodes[loop->header->index + i]->block;
        FOR_EACH_INSTRUCTION(instruction, set.blocks[i])
            if (is_stand_in(instruction))
                bridge_move_before(instruction, LLVMGetBasicBlockTerminator(loop->header->dominator->block));
    }
    return set;
}

static bool has_exchange(LLVMValueRef function)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (LLVMIsAAtomicCmpXchgInst(instruction))
                return true;
    return false;
}

bool outline_retries(struct unit *unit)
{
    if (!has_exchange(unit->kernel))
        return true;
    if (!flow_prepare(unit, unit->kernel))
        return false;
    const struct flow *flow = flow_describe(unit, unit->kernel);
    struct block_set *sets = ARENA_NEW(unit->arena, struct block_set, flow->loops.count);
    unsigned count = 0;
    for (unsigned i = 0; i < flow->loops.count; i++)
        if (is_retry_loop(flow, flow->loops.items[i])) {
            read_without_locking(unit, flow, flow->loops.items[i]);
            sets[count++] = detach(flow, flow->loops.items[i]);
        }
    bridge_outline(unit->kernel, sets, count);
    return true;
}
