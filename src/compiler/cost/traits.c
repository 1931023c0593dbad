#include "compiler/cost/traits.h"
#include "compiler/bridge/analysis.h"
#include "compiler/unit/kept.h"
#include <float.h>
#include <math.h>

enum { ALL_DIMENSIONS = 7, SWEEPS_OVER_LOOPS = 3 };

static const double RARE_SHARE = 0.001;

struct origin origin_of(const struct traits *traits, LLVMValueRef value)
{
    const struct origin *origin = map_get(&traits->origins, value);
    return origin ? *origin : (struct origin){0};
}

static struct origin find_origin(const struct shapes *shapes, const struct traits *traits,
                                 LLVMValueRef instruction)
{
    const struct divergence *divergence = &shapes->divergence[flow_node_of(shapes->flow, instruction)->index];
    bool is_masked = LLVMIsAPHINode(instruction) ? divergence->joins
                                                 : divergence->is_partial && ir_access_pointer(instruction);
    struct origin origin = {0, bridge_reads_memory(instruction)};
    if (shapes->tile->lanes > 1 && is_uniform(shapes, instruction))
        return origin;
    if (ir_calls(instruction, CALL_POSITION))
        origin.dimensions = 1U << ir_constant_operand(instruction, 0);
    else if (is_masked || ir_calls(instruction, CALL_ITEM) || kept_callee(instruction) ||
             bridge_has_side_effects(instruction))
        origin.dimensions = ALL_DIMENSIONS;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        struct origin operand = origin_of(traits, LLVMGetOperand(instruction, i));
        origin.dimensions |= operand.dimensions;
        origin.is_from_memory |= operand.is_from_memory;
    }
    return origin;
}

/* One is the answer where only the data tells. */
static double count_values(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMAnd)
        return exp2(__builtin_popcount(ir_constant_operand(value, 1)));
    if (opcode == LLVMURem || opcode == LLVMSRem)
        return fmax(1, ir_constant_operand(value, 1));
    return ir_is_integer(LLVMTypeOf(value)) ? (double)bridge_largest_value(value) + 1 : 1;
}

/* A work-item that runs alone hardly ever loses a compare-exchange. Lanes in step often do. */
static bool is_lost_exchange(const struct shapes *shapes, LLVMValueRef condition, unsigned edge)
{
    return shapes->tile->lanes == 1 && edge == 1 && LLVMIsAExtractValueInst(condition) &&
           LLVMIsAAtomicCmpXchgInst(LLVMGetOperand(condition, 0));
}

/* An edge such as that of `if (id == 0)` is taken by one work-item of many, and by the tile that has it. */
static double share_of_edge(const struct shapes *shapes, const struct traits *traits, LLVMValueRef condition,
                            unsigned edge)
{
    struct origin origin = origin_of(traits, condition);
    if (!LLVMIsAICmpInst(condition) || LLVMGetICmpPredicate(condition) != (edge ? LLVMIntNE : LLVMIntEQ) ||
        !origin.dimensions || origin.is_from_memory)
        return 1;
    double share = 1 / count_values(LLVMGetOperand(condition, 0));
    for (unsigned d = 0; d < 3; d++)
        share *= origin.dimensions >> d & 1 ? tile_extent(shapes->tile, d) : 1;
    return fmin(share, 1);
}

/* Of the tiles that come to the node's dominator. */
static double share_of_node(const struct shapes *shapes, const struct traits *traits, const struct node *node)
{
    const struct node *parent = node->dominator;
    if (!node->block || parent->successor_count != 2 ||
        (parent->successors[0] != node && parent->successors[1] != node) ||
        !ir_only_user(LLVMBasicBlockAsValue(node->block)))
        return 1;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(parent->block);
    unsigned edge = parent->successors[1] == node;
    return bridge_is_unlikely(branch, edge) || is_lost_exchange(shapes, LLVMGetCondition(branch), edge)
               ? RARE_SHARE
               : share_of_edge(shapes, traits, LLVMGetCondition(branch), edge);
}

struct traits traits_find(const struct shapes *shapes)
{
    struct arena *arena = shapes->unit->arena;
    const struct flow *flow = shapes->flow;
    struct list instructions = flow_instructions(flow, 0, flow->count);
    struct origin *origins = ARENA_NEW(arena, struct origin, instructions.count);
    struct traits traits = {{.arena = arena}, ARENA_NEW(arena, double, flow->count)};
    static const struct origin ANY_ORIGIN = {ALL_DIMENSIONS, true};
    for (unsigned i = 0; i < LLVMCountParams(flow->function); i++)
        if (shapes->tile->lanes == 1 || !is_uniform(shapes, LLVMGetParam(flow->function, i)))
            map_put(&traits.origins, LLVMGetParam(flow->function, i), (void *)&ANY_ORIGIN);
    for (unsigned sweep = 0; sweep < (flow->loops.count ? SWEEPS_OVER_LOOPS : 1); sweep++) {
        for (unsigned i = 0; i < instructions.count; i++) {
            origins[i] = find_origin(shapes, &traits, instructions.items[i]);
            map_put(&traits.origins, instructions.items[i], &origins[i]);
        }
    }
    traits.share[0] = 1;
    for (unsigned i = 1; i < flow->count; i++) {
        const struct node *node = flow->nodes[i];
        traits.share[i] =
            fmax(DBL_MIN, traits.share[node->dominator->index] * share_of_node(shapes, &traits, node));
    }
    return traits;
}
