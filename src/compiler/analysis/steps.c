#include "compiler/analysis/steps.h"
#include "compiler/bridge/analysis.h"

enum { MAX_VISITS = 256, MAX_OPERANDS = 3 };

struct walk {
    const struct flow *flow;
    const struct loop *loop;
    unsigned visits;
};

static bool find(struct walk *walk, LLVMValueRef value, int64_t *step);

/* A narrower integer soon comes round again. */
static bool can_step(LLVMValueRef value)
{
    return ir_is_pointer(LLVMTypeOf(value)) || ir_is_word(LLVMTypeOf(value));
}

static int64_t constant_or_zero(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) ? (int32_t)LLVMConstIntGetSExtValue(value) : 0;
}

static uint64_t factor_of(LLVMValueRef value)
{
    if (LLVMGetInstructionOpcode(value) == LLVMMul && ir_calls(LLVMGetOperand(value, 0), CALL_ITEM_COUNT))
        value = LLVMGetOperand(value, 1);
    else if (LLVMGetInstructionOpcode(value) == LLVMMul &&
             ir_calls(LLVMGetOperand(value, 1), CALL_ITEM_COUNT))
        value = LLVMGetOperand(value, 0);
    return ir_calls(value, CALL_ITEM_COUNT) ? 1 : constant_or_zero(value);
}

static int64_t step_of_counter(const struct loop *loop, LLVMValueRef phi)
{
    LLVMValueRef next = ir_incoming_value(phi, loop->latch->block);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(next);
    if ((opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMGetElementPtr) || !can_step(phi))
        return 0;
    if (LLVMGetOperand(next, 0) != phi)
        return opcode == LLVMAdd && LLVMGetOperand(next, 1) == phi ? constant_or_zero(LLVMGetOperand(next, 0))
                                                                   : 0;
    if (opcode != LLVMGetElementPtr)
        return (opcode == LLVMAdd ? 1 : -1) * constant_or_zero(LLVMGetOperand(next, 1));
    unsigned count = LLVMGetNumOperands(next);
    LLVMValueRef indices[count];
    int64_t scales[count];
    int64_t bytes = bridge_split_offset(next, indices, scales, &count);
    return count ? 0 : (int32_t)bytes;
}

static bool find_for_element(struct walk *walk, LLVMValueRef pointer, int64_t *step)
{
    unsigned count = LLVMGetNumOperands(pointer);
    LLVMValueRef indices[count];
    int64_t scales[count];
    bridge_split_offset(pointer, indices, scales, &count);
    bool is_known = find(walk, LLVMGetOperand(pointer, 0), step);
    for (unsigned i = 0; is_known && i < count; i++) {
        int64_t index_step;
        is_known = find(walk, indices[i], &index_step);
        *step = (int64_t)((uint64_t)*step + (uint64_t)index_step * scales[i]);
    }
    return is_known;
}

/* Of an operation some of whose operands move. 0 if it is no sum or multiple of them. */
static uint64_t combine(LLVMValueRef instruction, const uint64_t *steps)
{
    LLVMValueRef last = LLVMGetOperand(instruction, LLVMGetNumOperands(instruction) - 1);
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd:
        return steps[0] + steps[1];
    case LLVMOr:
        return LLVMGetIsDisjoint(instruction) ? steps[0] + steps[1] : 0;
    case LLVMSub:
        return steps[0] - steps[1];
    case LLVMMul:
        return steps[0] * factor_of(last) + steps[1] * factor_of(LLVMGetOperand(instruction, 0));
    case LLVMShl:
        return LLVMIsAConstantInt(last) ? steps[0] << (constant_or_zero(last) & 63) : 0;
    default:
        return LLVMIsACastInst(instruction) ? steps[0] : 0;
    }
}

static bool find(struct walk *walk, LLVMValueRef value, int64_t *step)
{
    *step = 0;
    if (!loop_defines(walk->flow, walk->loop, value))
        return true;
    if (LLVMIsAPHINode(value)) {
        *step =
            flow_node_of(walk->flow, value) == walk->loop->header ? step_of_counter(walk->loop, value) : 0;
        return *step;
    }
    if (++walk->visits > MAX_VISITS || bridge_reads_memory(value) || bridge_has_side_effects(value))
        return false;
    if (LLVMIsAGetElementPtrInst(value))
        return find_for_element(walk, value, step);
    int64_t steps[MAX_OPERANDS] = {0};
    bool moves = false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        if (i == MAX_OPERANDS || !find(walk, LLVMGetOperand(value, i), &steps[i]))
            return false;
        moves |= steps[i] != 0;
    }
    *step = moves && can_step(value) ? (int32_t)combine(value, (const uint64_t *)steps) : 0;
    return *step || !moves;
}

bool step_find(const struct flow *flow, const struct loop *loop, LLVMValueRef value, int64_t *step)
{
    return find(&(struct walk){flow, loop, 0}, value, step);
}

int64_t step_of_address(const struct flow *flow, const struct loop *loop, LLVMValueRef pointer)
{
    int64_t step;
    return step_find(flow, loop, pointer, &step) ? step : 0;
}
