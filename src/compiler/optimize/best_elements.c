/* Keeps the best element so far beside its index, where a loop would gather it anew on each trip:
 *
 *     if (a[i] < a[best]) best = i;   ->   if (a[i] < element) best = i, element = a[i];
 *
 * Needs: the scopes of `separate`, if the loop stores anything.
 * Precondition: nothing in the loop may write the array or order memory. Both loads are plain and made on
 * every trip, and their addresses differ in the index alone. */
#include "compiler/analysis/flow.h"
#include "compiler/bridge/analysis.h"
#include "compiler/optimize/passes.h"

enum { MAX_ADDRESS_DEPTH = 8, MAX_LOOP_SIZE = 256 };

struct search {
    struct unit *unit;
    const struct flow *flow;
    const struct loop *loop;
    struct list instructions;
    LLVMBasicBlockRef preheader;
};

static bool is_plain(LLVMValueRef access)
{
    return !LLVMIsAtomic(access) && !LLVMGetVolatile(access);
}

static bool reads_unchanging_memory(const struct search *search, LLVMValueRef load)
{
    for (unsigned i = 0; i < search->instructions.count; i++) {
        LLVMValueRef other = search->instructions.items[i];
        bool writes_elsewhere =
            LLVMIsAStoreInst(other) && is_plain(other) && !bridge_scopes_may_alias(load, other);
        if (bridge_has_side_effects(other) && !writes_elsewhere)
            return false;
    }
    return is_plain(load);
}

static bool is_in_loop(const struct search *search, LLVMValueRef value)
{
    return loop_defines(search->flow, search->loop, value);
}

/* Whether nothing in `a` changes but `best`, and `b` is the same with `candidate` in its place. */
static bool is_same_for(const struct search *search, LLVMValueRef a, LLVMValueRef b, LLVMValueRef best,
                        LLVMValueRef candidate, unsigned depth)
{
    if (a == best || !is_in_loop(search, a))
        return b == (a == best ? candidate : a);
    bool is_arithmetic = LLVMIsABinaryOperator(a) || LLVMIsACastInst(a) || LLVMIsAGetElementPtrInst(a);
    if (!depth || !is_arithmetic || !LLVMIsAInstruction(b) || !bridge_is_same_operation(a, b))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(a); i++)
        if (!is_same_for(search, LLVMGetOperand(a, i), LLVMGetOperand(b, i), best, candidate, depth - 1))
            return false;
    return true;
}

static LLVMValueRef build_for_first_trip(const struct search *search, LLVMValueRef value)
{
    if (!is_in_loop(search, value))
        return value;
    if (LLVMIsAPHINode(value))
        return ir_incoming_value(value, search->preheader);
    LLVMValueRef copy = LLVMInstructionClone(value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        LLVMSetOperand(copy, i, build_for_first_trip(search, LLVMGetOperand(value, i)));
    LLVMInsertIntoBuilder(search->unit->builder, copy);
    return copy;
}

/* `side` is the operand of `choice` that takes the candidate. */
static void keep_element(const struct search *search, LLVMValueRef load, LLVMValueRef choice, unsigned side,
                         LLVMValueRef candidate_load)
{
    LLVMBuilderRef builder = search->unit->builder;
    LLVMBasicBlockRef header = search->loop->header->block;
    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(search->preheader));
    LLVMValueRef first = build_for_first_trip(search, load);
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(header));
    LLVMValueRef element = LLVMBuildPhi(builder, LLVMTypeOf(load), "");
    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(search->loop->latch->block));
    LLVMValueRef next =
        LLVMBuildSelect(builder, LLVMGetOperand(choice, 0), side == 1 ? candidate_load : element,
                        side == 1 ? element : candidate_load, "");
    LLVMAddIncoming(element, (LLVMValueRef[]){first, next},
                    (LLVMBasicBlockRef[]){search->preheader, search->loop->latch->block}, 2);
    LLVMReplaceAllUsesWith(load, element);
}

/* Both loads are in the header, so the first trip is sure to make the one that moves before the loop. */
static bool replace_if_best(const struct search *search, LLVMValueRef load)
{
    LLVMBasicBlockRef header = search->loop->header->block;
    FOR_EACH_PHI(best, header) {
        LLVMValueRef choice = LLVMIsASelectInst(ir_incoming_value(best, search->loop->latch->block));
        unsigned side = choice && LLVMGetOperand(choice, 1) == best ? 2 : 1;
        if (!choice || LLVMGetOperand(choice, 3 - side) != best)
            continue;
        FOR_EACH_INSTRUCTION(other, header)
            if (other != load && LLVMIsALoadInst(other) && bridge_is_same_operation(load, other) &&
                is_same_for(search, LLVMGetOperand(load, 0), LLVMGetOperand(other, 0), best,
                            LLVMGetOperand(choice, side), MAX_ADDRESS_DEPTH) &&
                reads_unchanging_memory(search, load)) {
                keep_element(search, load, choice, side, other);
                return true;
            }
    }
    return false;
}

bool keep_best_elements(struct unit *unit)
{
    const struct flow *flow = flow_describe(unit, unit->kernel);
    bool changes = false;
    for (unsigned i = 0; i < flow->loops.count; i++) {
        const struct loop *loop = flow->loops.items[i];
        struct search search = {unit, flow, loop, loop_instructions(flow, loop),
                                loop->header->dominator->block};
        if (search.instructions.count > MAX_LOOP_SIZE)
            continue;
        FOR_EACH_INSTRUCTION(load, loop->header->block)
            changes |= LLVMIsALoadInst(load) && replace_if_best(&search, load);
    }
    return !changes || unit_run_function_passes(unit, unit->kernel, "adce");
}
