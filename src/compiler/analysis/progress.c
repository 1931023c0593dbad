#include "compiler/analysis/progress.h"
#include "compiler/analysis/objects.h"
#include "compiler/analysis/waits.h"
#include "compiler/bridge/analysis.h"

enum { MAX_DEPTH = 12, MAX_STEP = 1 << 15, MAX_BOUND = 1 << 30 };

static LLVMValueRef condition_of(const struct node *node)
{
    return LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block));
}

/* Whether an instruction's value follows from its operands, given that what it may read stays the same. */
static bool is_repeatable(LLVMValueRef instruction)
{
    return !LLVMIsAPHINode(instruction) && !LLVMIsAAllocaInst(instruction) &&
           !bridge_has_side_effects(instruction);
}

/* ---- Retries. While a work-item runs alone, memory changes only when its exchange succeeds. ---- */

struct attempt {
    const struct flow *flow;
    const struct loop *loop;
    LLVMValueRef exchange;
    bool succeeds;
    bool is_past; /* the success was the last trip's, so only the header's phis tell of it */
};

/* CURRENT is what the exchanged word holds. */
enum knowledge { UNKNOWN, IS_FALSE, IS_TRUE, CURRENT };

static bool only_reads(LLVMValueRef access)
{
    return LLVMIsALoadInst(access) || is_update_by_zero(access);
}

static bool is_fixed(const struct attempt *attempt, LLVMValueRef value, unsigned depth)
{
    if (!loop_defines(attempt->flow, attempt->loop, value))
        return true;
    for (int i = 0; depth && i < LLVMGetNumOperands(value); i++)
        if (!is_fixed(attempt, LLVMGetOperand(value, i), depth - 1))
            return false;
    return depth && is_repeatable(value);
}

static LLVMValueRef strip_casts(LLVMValueRef value)
{
    while (LLVMIsABitCastInst(value) || LLVMIsAAddrSpaceCastInst(value) || LLVMIsAFreezeInst(value))
        value = LLVMGetOperand(value, 0);
    return value;
}

/* For two values of one trip. */
static bool are_equal(const struct attempt *attempt, LLVMValueRef a, LLVMValueRef b, unsigned depth)
{
    a = strip_casts(a), b = strip_casts(b);
    if (a == b)
        return true;
    if (!depth || !loop_defines(attempt->flow, attempt->loop, a) ||
        !loop_defines(attempt->flow, attempt->loop, b) || !is_repeatable(a) ||
        !bridge_is_same_operation(a, b))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(a); i++)
        if (!are_equal(attempt, LLVMGetOperand(a, i), LLVMGetOperand(b, i), depth - 1))
            return false;
    return true;
}

static enum knowledge evaluate(const struct attempt *attempt, LLVMValueRef value, unsigned depth);

static enum knowledge truth(bool value)
{
    return value ? IS_TRUE : IS_FALSE;
}

static bool may_take_edge(const struct attempt *attempt, const struct node *from, const struct node *to,
                          unsigned depth)
{
    /* A trip that makes no attempt leaves the loop, or a success would not be sure to. */
    const struct node *trying = flow_node_of(attempt->flow, attempt->exchange);
    if (!attempt->succeeds && to->index > trying->index && !node_dominates(trying, from))
        return false;
    if (from->successor_count == 2) {
        enum knowledge taken = evaluate(attempt, condition_of(from), depth);
        if ((taken == IS_TRUE || taken == IS_FALSE) && from->successors[taken == IS_FALSE] != to)
            return false;
    }
    bool has_one_way_in = ir_only_user(LLVMBasicBlockAsValue(from->block));
    return !depth || !has_one_way_in || may_take_edge(attempt, from->dominator, from, depth - 1);
}

static enum knowledge evaluate_phi(const struct attempt *attempt, LLVMValueRef phi, unsigned depth)
{
    const struct node *node = flow_node_of(attempt->flow, phi);
    if (node == attempt->loop->header) {
        const struct attempt last = {attempt->flow, attempt->loop, attempt->exchange, attempt->succeeds,
                                     false};
        return attempt->succeeds == attempt->is_past &&
                       is_fixed(attempt, LLVMGetOperand(attempt->exchange, 0), MAX_DEPTH)
                   ? evaluate(&last, ir_incoming_value(phi, attempt->loop->latch->block), depth)
                   : UNKNOWN;
    }
    enum knowledge agreed = UNKNOWN;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        const struct node *from = map_get(&attempt->flow->by_block, LLVMGetIncomingBlock(phi, i));
        if (!may_take_edge(attempt, from, node, depth / 2))
            continue;
        enum knowledge incoming = evaluate(attempt, LLVMGetIncomingValue(phi, i), depth);
        if (incoming == UNKNOWN || (agreed != UNKNOWN && incoming != agreed))
            return UNKNOWN;
        agreed = incoming;
    }
    return agreed;
}

/* Whether the operands are equal. */
static enum knowledge compare(const struct attempt *attempt, LLVMValueRef instruction, unsigned depth)
{
    enum knowledge a = evaluate(attempt, LLVMGetOperand(instruction, 0), depth);
    enum knowledge b = evaluate(attempt, LLVMGetOperand(instruction, 1), depth);
    return a == UNKNOWN || b == UNKNOWN || (a == CURRENT) != (b == CURRENT) ? UNKNOWN : truth(a == b);
}

static enum knowledge negate(enum knowledge knowledge)
{
    return knowledge == UNKNOWN ? UNKNOWN : truth(knowledge == IS_FALSE);
}

/* Only of integers: a NaN differs from itself, and may stand for a lock that is held. */
static enum knowledge evaluate_test(const struct attempt *attempt, LLVMValueRef test, unsigned depth)
{
    if (LLVMGetICmpPredicate(test) == LLVMIntEQ)
        return compare(attempt, test, depth);
    return LLVMGetICmpPredicate(test) == LLVMIntNE ? negate(compare(attempt, test, depth)) : UNKNOWN;
}

static enum knowledge evaluate(const struct attempt *attempt, LLVMValueRef value, unsigned depth)
{
    LLVMValueRef exchange = attempt->exchange;
    value = strip_casts(value);
    if (attempt->succeeds && !attempt->is_past && value == strip_casts(LLVMGetOperand(exchange, 1)))
        return CURRENT;
    if (LLVMIsAConstantInt(value))
        return LLVMIsNull(value) ? IS_FALSE : value == ir_integer(LLVMTypeOf(value), 1) ? IS_TRUE : UNKNOWN;
    if (!depth-- || !loop_defines(attempt->flow, attempt->loop, value))
        return UNKNOWN;
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
        return !attempt->succeeds &&
                       are_equal(attempt, LLVMGetOperand(value, 0), LLVMGetOperand(exchange, 0), MAX_DEPTH)
                   ? CURRENT
                   : UNKNOWN;
    case LLVMAtomicCmpXchg: /* stands for its first result, which LLVM may extract only after a phi */
        return value == exchange ? CURRENT : UNKNOWN;
    case LLVMExtractValue:
        if (LLVMGetIndices(value)[0])
            return LLVMGetOperand(value, 0) == exchange ? truth(attempt->succeeds) : UNKNOWN;
        return evaluate(attempt, LLVMGetOperand(value, 0), depth) == CURRENT ? CURRENT : UNKNOWN;
    case LLVMPHI:
        return evaluate_phi(attempt, value, depth);
    case LLVMSelect: {
        enum knowledge chosen = evaluate(attempt, LLVMGetOperand(value, 0), depth);
        return chosen == UNKNOWN ? UNKNOWN
                                 : evaluate(attempt, LLVMGetOperand(value, 1 + (chosen == IS_FALSE)), depth);
    }
    case LLVMZExt:
    case LLVMTrunc: {
        enum knowledge operand = evaluate(attempt, LLVMGetOperand(value, 0), depth);
        return operand == CURRENT ? UNKNOWN : operand;
    }
    case LLVMXor:
        return negate(compare(attempt, value, depth));
    case LLVMICmp:
        return evaluate_test(attempt, value, depth);
    default:
        return UNKNOWN;
    }
}

/* The loop's one write, if that is a compare-exchange and it holds no other loop. */
static LLVMValueRef only_exchange(const struct flow *flow, const struct loop *loop)
{
    struct list instructions = loop_instructions(flow, loop);
    LLVMValueRef exchange = NULL;
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        if (flow_node_of(flow, instruction)->loop != loop)
            return NULL;
        if (!bridge_has_side_effects(instruction) || only_reads(instruction) || LLVMIsAFenceInst(instruction))
            continue;
        if (exchange || !LLVMIsAAtomicCmpXchgInst(instruction))
            return NULL;
        exchange = instruction;
    }
    return exchange;
}

LLVMValueRef exit_awaits_success(const struct flow *flow, const struct loop *loop, const struct node *node)
{
    LLVMValueRef exchange = only_exchange(flow, loop);
    if (!exchange)
        return NULL;
    bool tests_first = node->index < flow_node_of(flow, exchange)->index;
    const struct attempt failure = {flow, loop, exchange, false, false},
                         success = {flow, loop, exchange, true, tests_first};
    return evaluate(&failure, LLVMGetOperand(exchange, 1), MAX_DEPTH) == CURRENT &&
                   evaluate(&success, condition_of(node), MAX_DEPTH) ==
                       truth(!loop_contains(loop, node->successors[0]))
               ? exchange
               : NULL;
}

/* ---- Counters, as of a queue of jobs ---- */

struct counting {
    const struct unit *unit;
    const struct flow *flow;
    const struct loop *loop;
};

static bool is_step(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && LLVMConstIntGetSExtValue(value) > 0 &&
           LLVMConstIntGetSExtValue(value) <= MAX_STEP;
}

static bool is_increment(LLVMValueRef value)
{
    return LLVMIsAAtomicRMWInst(value) && LLVMGetAtomicRMWBinOp(value) == LLVMAtomicRMWBinOpAdd &&
           is_step(LLVMGetOperand(value, 1));
}

/* Whether the loop may write to what `access` reads, other than by increments if those are `allowed`. */
static bool is_disturbed(const struct counting *counting, LLVMValueRef access, bool allows_increments)
{
    struct object object = object_of(counting->unit, ir_access_pointer(access));
    struct list instructions = loop_instructions(counting->flow, counting->loop);
    bool watches_more = false;
    for (unsigned i = 0; i < instructions.count; i++)
        watches_more |=
            instructions.items[i] != access && watches_memory(counting->unit, instructions.items[i]);
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef write = instructions.items[i];
        /* A plain store to a shared counter is a race, and one to its own needs something else to wait on. */
        if (!bridge_has_side_effects(write) || LLVMIsALoadInst(write) ||
            (allows_increments && (is_atomic_access(write) ? is_increment(write) : !watches_more)))
            continue;
        struct list reached = objects_reached(counting->unit, write);
        for (unsigned k = 0; k < reached.count; k++)
            if (objects_may_overlap(&object, reached.items[k]))
                return true;
    }
    return false;
}

static bool is_invariant(const struct counting *counting, LLVMValueRef value, unsigned depth)
{
    if (!loop_defines(counting->flow, counting->loop, value))
        return true;
    if (!depth || !is_repeatable(value) ||
        (bridge_reads_memory(value) && (!is_plain_load(value) || is_disturbed(counting, value, false))))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!is_invariant(counting, LLVMGetOperand(value, i), depth - 1))
            return false;
    return true;
}

/* The most that a trip adds to the counter. */
static uint64_t step_of(const struct counting *counting, LLVMValueRef increment)
{
    struct object counter = object_of(counting->unit, ir_access_pointer(increment));
    struct list instructions = loop_instructions(counting->flow, counting->loop);
    uint64_t step = 0;
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef other = instructions.items[i];
        if (!is_increment(other))
            continue;
        struct object object = object_of(counting->unit, ir_access_pointer(other));
        step +=
            other == increment || objects_may_overlap(&counter, &object) ? ir_constant_operand(other, 1) : 0;
    }
    return step;
}

/* By how much a value rises with a counter on each trip; 0 if it may not. */
static double rise_of(const struct counting *counting, LLVMValueRef value, unsigned depth)
{
    if (!depth || !loop_defines(counting->flow, counting->loop, value))
        return 0;
    const struct node *node = flow_node_of(counting->flow, value);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (is_increment(value))
        return is_invariant(counting, ir_access_pointer(value), MAX_DEPTH) &&
                       !is_disturbed(counting, value, true)
                   ? (double)step_of(counting, value)
                   : 0;
    if (opcode == LLVMPHI && node == counting->loop->header)
        return rise_of(counting, ir_incoming_value(value, counting->loop->latch->block), depth - 1);
    if (opcode == LLVMMul && is_step(LLVMGetOperand(value, 1)))
        return ir_constant_operand(value, 1) * rise_of(counting, LLVMGetOperand(value, 0), depth - 1);
    bool keeps_step = opcode == LLVMZExt || opcode == LLVMSExt ||
                      (opcode == LLVMAdd && is_invariant(counting, LLVMGetOperand(value, 1), MAX_DEPTH));
    return keeps_step ? rise_of(counting, LLVMGetOperand(value, 0), depth - 1) : 0;
}

bool exit_counts_up(const struct unit *unit, const struct flow *flow, const struct loop *loop,
                    const struct node *node)
{
    const struct counting counting = {unit, flow, loop};
    LLVMValueRef test = LLVMIsAICmpInst(condition_of(node));
    LLVMIntPredicate predicate = test ? LLVMGetICmpPredicate(test) : LLVMIntEQ;
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE ||
        !ir_is_integer(LLVMTypeOf(LLVMGetOperand(test, 0))))
        return false;
    bool holds_if_first_is_less = predicate == LLVMIntULT || predicate == LLVMIntULE ||
                                  predicate == LLVMIntSLT || predicate == LLVMIntSLE;
    unsigned counter = holds_if_first_is_less != loop_contains(loop, node->successors[0]);
    LLVMValueRef bound = LLVMGetOperand(test, 1 - counter);
    double rise = rise_of(&counting, LLVMGetOperand(test, counter), MAX_DEPTH);
    /* A far bound may stand for a flag, and steps above 1 could wrap round past all the values beyond it. */
    bool is_near = bridge_largest_value(bound) < MAX_BOUND;
    bool may_be_near = !LLVMIsAConstant(bound) && LLVMGetIntTypeWidth(LLVMTypeOf(bound)) <= 32;
    return rise && rise < MAX_BOUND && (is_near || (rise == 1 && may_be_near)) &&
           is_invariant(&counting, bound, MAX_DEPTH);
}
