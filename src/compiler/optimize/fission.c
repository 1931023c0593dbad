/* Splits a loop that carries more sums than there are registers into several that each carry some, as in a
 * matrix product with a large block for each work-item. Each sum still takes its terms in the same order.
 *
 *     for k: a += x[k] * y[k], b += x[k] * z[k]   ->   for k: a += x[k] * y[k]
 *                                                      for k: b += x[k] * z[k]
 *
 * Each new loop is a whole copy. What it does for the other sums is dead code.
 *
 * Precondition: the loop is one block with one exit and no side effect, so it can be run again. */
#include "compiler/cost/choices.h"
#include "compiler/optimize/passes.h"

static LLVMValueRef copy_of(const struct map *copies, LLVMValueRef value)
{
    return map_get(copies, value) ?: value;
}

static void connect_phis(const struct map *copies, LLVMBasicBlockRef body, LLVMBasicBlockRef preheader,
                         LLVMBasicBlockRef *from)
{
    FOR_EACH_PHI(phi, body) {
        LLVMValueRef values[] = {ir_incoming_value(phi, preheader),
                                 copy_of(copies, ir_incoming_value(phi, body))};
        LLVMAddIncoming(copy_of(copies, phi), values, from, 2);
    }
}

/* Runs a copy of the loop before it, and returns the copy of each instruction. */
static struct map copy_loop(struct unit *unit, LLVMBasicBlockRef body, LLVMValueRef way_in)
{
    LLVMBuilderRef builder = unit->builder;
    struct map copies = {.arena = unit->arena};
    LLVMBasicBlockRef before = LLVMGetInstructionParent(way_in);
    LLVMBasicBlockRef after = ir_open_before(builder, way_in);
    LLVMBasicBlockRef copy = ir_continue_in_new_block(builder);
    FOR_EACH_INSTRUCTION(instruction, body) {
        if (LLVMIsAPHINode(instruction)) {
            map_put(&copies, instruction, LLVMBuildPhi(builder, LLVMTypeOf(instruction), ""));
            continue;
        }
        LLVMValueRef clone = LLVMInstructionClone(instruction);
        for (int i = 0; i < LLVMGetNumOperands(clone); i++)
            LLVMSetOperand(clone, i, copy_of(&copies, LLVMGetOperand(clone, i)));
        LLVMInsertIntoBuilder(builder, clone);
        map_put(&copies, instruction, clone);
    }
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(copy);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        LLVMSetSuccessor(branch, i, LLVMGetSuccessor(branch, i) == body ? copy : after);
    connect_phis(&copies, body, after, (LLVMBasicBlockRef[]){before, copy});
    return copies;
}

/* The last part stays with the original. */
static void split(struct unit *unit, const struct loop *loop, const struct list *parts)
{
    LLVMValueRef way_in = LLVMGetBasicBlockTerminator(loop->header->dominator->block);
    for (unsigned i = 0; i + 1 < parts->count; i++) {
        const struct list *results = parts->items[i];
        struct map copies = copy_loop(unit, loop->header->block, way_in);
        for (unsigned k = 0; k < results->count; k++)
            LLVMSetOperand(results->items[k], 0, copy_of(&copies, LLVMGetOperand(results->items[k], 0)));
    }
}

bool split_crowded_loops(struct unit *unit)
{
    struct tile vector = cost_choose_lanes(unit);
    if (vector.lanes == 1)
        return true;
    const struct flow *flow = flow_describe(unit, unit->kernel);
    if (!flow->loops.count)
        return true;
    const struct shapes *shapes = shapes_analyse(unit, flow, &vector);
    struct list *parts = ARENA_NEW(unit->arena, struct list, flow->loops.count);
    for (unsigned i = 0; i < flow->loops.count; i++)
        parts[i] = cost_choose_loop_parts(shapes, flow->loops.items[i]);
    bool has_split = false;
    for (unsigned i = 0; i < flow->loops.count; i++) {
        split(unit, flow->loops.items[i], &parts[i]);
        has_split |= parts[i].count > 1;
    }
    return !has_split || unit_run_function_passes(unit, unit->kernel, "adce");
}
