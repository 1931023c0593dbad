#include "compiler/groups/waiting.h"
#include "compiler/bridge/analysis.h"

enum { MAX_DEPTH = 6 };

/* Whether an instruction gets the same operands at each trip. */
static bool is_repeated(const struct flow *flow, const struct loop *loop, LLVMValueRef instruction,
                        unsigned depth)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(instruction, i));
        if (operand && loop_contains(loop, flow_node_of(flow, operand)) &&
            (!depth || LLVMIsAPHINode(operand) || bridge_reads_memory(operand) ||
             !is_repeated(flow, loop, operand, depth - 1)))
            return false;
    }
    return true;
}

static bool changes_nothing(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction))
        return bridge_has_side_effects(instruction) || LLVMIsAtomic(instruction);
    return LLVMIsAAtomicRMWInst(instruction) && LLVMIsAConstant(LLVMGetOperand(instruction, 1)) &&
           LLVMIsNull(LLVMGetOperand(instruction, 1));
}

static bool decides_exit(const struct flow *flow, const struct loop *loop, LLVMValueRef value, unsigned depth)
{
    FOR_EACH_USE(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        const struct node *node = flow_node_of(flow, user);
        if (LLVMIsABranchInst(user)
                ? node->successor_count == 2 &&
                      !(loop_contains(loop, node->successors[0]) && loop_contains(loop, node->successors[1]))
                : depth && !ir_access_pointer(user) && decides_exit(flow, loop, user, depth - 1))
            return true;
    }
    return false;
}

bool loop_ends_on(const struct flow *flow, const struct loop *loop, LLVMValueRef value)
{
    return decides_exit(flow, loop, value, MAX_DEPTH);
}

enum wait wait_of(const struct flow *flow, LLVMValueRef instruction)
{
    const struct loop *loop = flow_node_of(flow, instruction)->loop;
    bool swaps =
        LLVMIsAAtomicCmpXchgInst(instruction) ||
        (LLVMIsAAtomicRMWInst(instruction) && LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg);
    if (!loop || !(swaps || changes_nothing(instruction)) ||
        !is_repeated(flow, loop, instruction, MAX_DEPTH) || !loop_ends_on(flow, loop, instruction))
        return WAIT_NONE;
    return swaps ? WAIT_FOR_LOCK : WAIT_POLLING;
}

static bool reads_atomic(LLVMValueRef instruction)
{
    return ir_access_pointer(instruction) && LLVMIsAtomic(instruction) && LLVMGetFirstUse(instruction);
}

struct list find_waiting_loops(const struct plan *plan, const struct flow *flow)
{
    struct list instructions = flow_instructions(flow, 0, flow->count);
    struct list loops = {.arena = instructions.arena};
    bool has_trips = false;
    for (unsigned i = 0; i < instructions.count; i++) {
        struct loop *loop = flow_node_of(flow, instructions.items[i])->loop;
        if (wait_of(flow, instructions.items[i]) == WAIT_NONE) {
            if (!plan->knows_sub_groups || !reads_atomic(instructions.items[i]))
                continue;
            if (!has_trips)
                flow_count_trips(flow);
            has_trips = true;
            while (loop && loop->trips)
                loop = loop->parent;
        }
        if (loop && !list_contains(&loops, loop))
            list_push(&loops, loop);
    }
    return loops;
}
