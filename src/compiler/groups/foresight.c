/* Code by which a work-item that has stopped tells where it may still come.
 *
 * It runs ahead through the rest of the function, with no effect on memory. A branch leads both ways, unless
 * it is decided by values that the work-item has, or can compute from those.
 *
 *     if (id < 2) wait();                    Those who wait have no way to the call, though the flow graph
 *     if (id >= 2) sub_group_elect();        has one. So it is with a return through Clang's clean-up blocks.
 */
#include "compiler/groups/foresight.h"
#include "compiler/analysis/addresses.h"
#include "compiler/bridge/analysis.h"
#include "compiler/bridge/edit.h"

/* What a value will be when the work-item uses it. */
struct forecast {
    LLVMValueRef value, is_known;
    bool is_fixed; /* known, and the same wherever the work-item stands */
};

struct foresight {
    struct unit *unit;
    const struct flow *flow;
    LLVMValueRef *may_come;       /* by node */
    LLVMValueRef (*may_leave)[2]; /* by node and edge */
    struct map forecasts;         /* of the instructions that a branch depends on */
    LLVMValueRef yes, no;
};

/* Here and below, NULL stands for a condition that never holds. */
static LLVMValueRef build_either(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b)
{
    return a && b && a != b ? LLVMBuildOr(builder, a, b, "") : a ? a : b;
}

static bool is_computed(LLVMValueRef instruction)
{
    if (!ir_is_scalar(LLVMTypeOf(instruction)) || is_cross_lane(instruction))
        return false;
    if (LLVMIsALoadInst(instruction))
        return ir_calls(address_split(LLVMGetOperand(instruction, 0), &(int64_t){0}), CALL_LAUNCH);
    return bridge_is_speculatable(instruction) || ir_is_division(instruction);
}

static void find_deciding_values(struct foresight *sight)
{
    struct list pending = flow_instructions(sight->flow, 0, sight->flow->count);
    for (LLVMValueRef user; (user = list_pop(&pending));) {
        if (!LLVMIsABranchInst(user) &&
            !(map_get(&sight->forecasts, user) && (LLVMIsAPHINode(user) || is_computed(user))))
            continue;
        for (int i = 0; i < LLVMGetNumOperands(user); i++) {
            LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(user, i));
            if (operand && !map_get(&sight->forecasts, operand)) {
                map_put(&sight->forecasts, operand, ARENA_NEW(sight->unit->arena, struct forecast, 1));
                list_push(&pending, operand);
            }
        }
    }
}

/* Whether the work-item may make another trip of a loop that holds `from` and not `to`. */
static LLVMValueRef build_may_go_round(const struct foresight *sight, const struct node *from,
                                       const struct node *to)
{
    LLVMValueRef result = NULL;
    for (const struct loop *loop = from->loop; loop && !loop_contains(loop, to); loop = loop->parent)
        result = build_either(sight->unit->builder, result, sight->may_come[loop->end->index]);
    return result;
}

static struct forecast forecast_at(const struct foresight *sight, LLVMValueRef value, const struct node *user)
{
    if (!LLVMIsAInstruction(value))
        return (struct forecast){value, sight->yes, true};
    LLVMBuilderRef builder = sight->unit->builder;
    struct forecast result = *(struct forecast *)map_get(&sight->forecasts, value);
    LLVMValueRef may_change =
        result.is_fixed ? NULL : build_may_go_round(sight, flow_node_of(sight->flow, value), user);
    if (may_change)
        result.is_known = LLVMBuildSelect(builder, may_change, sight->no, result.is_known, "");
    return result;
}

static LLVMValueRef build_may_take(const struct foresight *sight, const struct node *from,
                                   const struct node *to)
{
    return build_either(sight->unit->builder, sight->may_leave[from->index][from->successors[0] != to],
                        build_may_go_round(sight, from, to));
}

static LLVMValueRef build_is_same(const struct foresight *sight, LLVMValueRef a, LLVMValueRef b)
{
    return ir_is_integer(LLVMTypeOf(a)) ? LLVMBuildICmp(sight->unit->builder, LLVMIntEQ, a, b, "")
                                        : sight->no;
}

/* It is known if all the ways in that are still open agree. */
static struct forecast forecast_phi(const struct foresight *sight, LLVMValueRef phi, const struct node *node)
{
    LLVMBuilderRef builder = sight->unit->builder;
    struct forecast result = {phi, sight->yes, false};
    LLVMValueRef is_first = sight->yes;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        const struct node *from = map_get(&sight->flow->by_block, LLVMGetIncomingBlock(phi, i));
        LLVMValueRef is_open = from && from->index < node->index ? build_may_take(sight, from, node) : NULL;
        if (!is_open)
            continue;
        struct forecast way = forecast_at(sight, LLVMGetIncomingValue(phi, i), node);
        LLVMValueRef agrees =
            LLVMBuildOr(builder, is_first, build_is_same(sight, way.value, result.value), "");
        LLVMValueRef fits = LLVMBuildAnd(builder, agrees, way.is_known, "");
        result.is_known = LLVMBuildAnd(builder, result.is_known,
                                       LLVMBuildSelect(builder, is_open, fits, sight->yes, ""), "");
        result.value = LLVMBuildSelect(builder, is_open, way.value, result.value, "");
        is_first = LLVMBuildSelect(builder, is_open, sight->no, is_first, "");
    }
    return result;
}

/* Whether a choice is known though not all its operands are. LLVM joins the tests of `&&` and `||` so. */
static LLVMValueRef build_is_decided(const struct foresight *sight, LLVMValueRef instruction,
                                     const struct node *node)
{
    LLVMBuilderRef builder = sight->unit->builder;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    bool is_logical = LLVMTypeOf(instruction) == LLVMTypeOf(sight->yes);
    if (opcode != LLVMSelect && !(is_logical && (opcode == LLVMAnd || opcode == LLVMOr)))
        return NULL;
    struct forecast test = forecast_at(sight, LLVMGetOperand(instruction, 0), node), ways[2];
    ways[0] = forecast_at(sight, opcode == LLVMOr ? sight->yes : LLVMGetOperand(instruction, 1), node);
    ways[1] = forecast_at(
        sight, opcode == LLVMAnd ? sight->no : LLVMGetOperand(instruction, opcode == LLVMOr ? 1 : 2), node);
    LLVMValueRef agree = LLVMBuildAnd(builder, LLVMBuildAnd(builder, ways[0].is_known, ways[1].is_known, ""),
                                      build_is_same(sight, ways[0].value, ways[1].value), "");
    return LLVMBuildSelect(builder, test.is_known,
                           LLVMBuildSelect(builder, test.value, ways[0].is_known, ways[1].is_known, ""),
                           agree, "");
}

static struct forecast forecast_computed(const struct foresight *sight, LLVMValueRef instruction,
                                         const struct node *node)
{
    LLVMBuilderRef builder = sight->unit->builder;
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    struct forecast result = {NULL, sight->yes, true};
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        struct forecast operand = forecast_at(sight, LLVMGetOperand(instruction, i), node);
        if (i == 1 && ir_is_division(instruction) && !bridge_is_speculatable(instruction)) {
            LLVMValueRef one = ir_integer(LLVMTypeOf(instruction), 1);
            LLVMValueRef next = LLVMBuildAdd(builder, operand.value, one, "");
            LLVMValueRef is_safe = LLVMBuildICmp(builder, LLVMIntUGT, next, one, ""); /* neither 0 nor -1 */
            operand = (struct forecast){LLVMBuildSelect(builder, is_safe, operand.value, one, ""),
                                        LLVMBuildAnd(builder, is_safe, operand.is_known, ""), false};
        }
        LLVMSetOperand(copy, i, operand.value);
        result.is_known = LLVMBuildAnd(builder, result.is_known, operand.is_known, "");
        result.is_fixed &= operand.is_fixed;
    }
    LLVMInsertIntoBuilder(builder, copy);
    if (!result.is_fixed) {
        bridge_drop_facts(copy);
        result.is_known = build_either(builder, result.is_known, build_is_decided(sight, instruction, node));
    }
    result.value =
        ir_is_pointer(LLVMTypeOf(copy)) && result.is_fixed ? copy : LLVMBuildFreeze(builder, copy, "");
    return result;
}

/* A value that does not lie ahead has been computed, or will not be used. */
static struct forecast forecast(const struct foresight *sight, LLVMValueRef instruction,
                                const struct node *node, LLVMValueRef lies_ahead)
{
    LLVMBuilderRef builder = sight->unit->builder;
    struct forecast result = {instruction, sight->no, false};
    if (LLVMIsAPHINode(instruction))
        result = forecast_phi(sight, instruction, node);
    else if (is_computed(instruction))
        result = forecast_computed(sight, instruction, node);
    if (result.is_fixed)
        return result;
    if (!lies_ahead)
        return (struct forecast){instruction, sight->yes, false};
    if (is_computed(instruction) && !ir_is_division(instruction))
        return result; /* as right if it lies behind, and one value less to keep */
    if (result.value != instruction)
        result.value = LLVMBuildSelect(builder, lies_ahead, result.value, instruction, "");
    result.is_known = LLVMBuildSelect(builder, lies_ahead, result.is_known, sight->yes, "");
    return result;
}

static void pass_block(struct foresight *sight, const struct node *node, LLVMValueRef may_pass)
{
    LLVMBuilderRef builder = sight->unit->builder;
    FOR_EACH_INSTRUCTION(instruction, node->block) {
        struct forecast *wanted = map_get(&sight->forecasts, instruction);
        if (wanted)
            *wanted = forecast(sight, instruction, node, may_pass);
    }
    LLVMValueRef *edges = sight->may_leave[node->index];
    edges[0] = may_pass;
    if (may_pass && node->successor_count == 2) {
        LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block));
        struct forecast test = forecast_at(sight, condition, node);
        LLVMValueRef ways[] = {test.value, LLVMBuildNot(builder, test.value, "")};
        for (unsigned k = 0; k < 2; k++)
            edges[k] = LLVMBuildAnd(builder, may_pass,
                                    LLVMBuildSelect(builder, test.is_known, ways[k], sight->yes, ""), "");
    }
    for (unsigned k = 0; k < node->successor_count; k++) {
        LLVMValueRef *next = &sight->may_come[node->successors[k]->index];
        *next = build_either(builder, *next, edges[k]);
    }
}

/* Later trips may leave by any exit. */
static void pass_end(struct foresight *sight, const struct node *end)
{
    for (unsigned k = 0; k < end->loop->exits.count; k++) {
        LLVMValueRef *next = &sight->may_come[((const struct node *)end->loop->exits.items[k])->index];
        *next = build_either(sight->unit->builder, *next, sight->may_come[end->index]);
    }
}

LLVMValueRef *build_may_come(struct unit *unit, const struct flow *flow, const LLVMValueRef *is_at)
{
    struct foresight sight = {.unit = unit,
                              .flow = flow,
                              .may_come = ARENA_NEW(unit->arena, LLVMValueRef, flow->count),
                              .may_leave = arena_allocate(unit->arena, flow->count * sizeof *sight.may_leave),
                              .forecasts.arena = unit->arena,
                              .yes = ir_bool(unit->context, true),
                              .no = ir_bool(unit->context, false)};
    find_deciding_values(&sight);
    for (unsigned i = 0; i < flow->count; i++)
        if (flow->nodes[i]->block)
            pass_block(&sight, flow->nodes[i], build_either(unit->builder, sight.may_come[i], is_at[i]));
        else
            pass_end(&sight, flow->nodes[i]);
    return sight.may_come;
}
