#include "compiler/cost/traits.h"
#include "compiler/bridge/analysis.h"

enum { ALL_DIMENSIONS = 7, SWEEPS_OVER_LOOPS = 3, RARE_BITS = 4 };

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
    else if (is_masked || ir_calls(instruction, CALL_ITEM) || bridge_has_side_effects(instruction))
        origin.dimensions = ALL_DIMENSIONS;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        struct origin operand = origin_of(traits, LLVMGetOperand(instruction, i));
        origin.dimensions |= operand.dimensions;
        origin.is_from_memory |= operand.is_from_memory;
    }
    return origin;
}

/* Not a test of a few bits, or of bits that only the data tells. */
static bool takes_many_values(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMAnd)
        return __builtin_popcount(ir_constant_operand(value, 1)) >= RARE_BITS;
    return (opcode != LLVMURem && opcode != LLVMSRem) || ir_constant_operand(value, 1) >= 1 << RARE_BITS;
}

/* Whether an edge is taken by one work-item of many, as in `if (id == 0)`. */
static bool singles_out_item(const struct traits *traits, LLVMValueRef condition, unsigned edge)
{
    struct origin origin = origin_of(traits, condition);
    return LLVMIsAICmpInst(condition) && LLVMGetICmpPredicate(condition) == (edge ? LLVMIntNE : LLVMIntEQ) &&
           origin.dimensions && !origin.is_from_memory && takes_many_values(LLVMGetOperand(condition, 0));
}

static bool has_rare_way_in(const struct traits *traits, const struct node *node)
{
    const struct node *parent = node->dominator;
    if (parent->successor_count != 2 || (parent->successors[0] != node && parent->successors[1] != node))
        return false;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(parent->block);
    unsigned edge = parent->successors[1] == node;
    bool is_only_way_in = !LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(node->block)));
    return is_only_way_in &&
           (bridge_is_unlikely(branch, edge) || singles_out_item(traits, LLVMGetCondition(branch), edge));
}

struct traits traits_find(const struct shapes *shapes)
{
    struct arena *arena = shapes->unit->arena;
    const struct flow *flow = shapes->flow;
    struct list instructions = flow_instructions(flow, 0, flow->count);
    struct origin *origins = ARENA_NEW(arena, struct origin, instructions.count);
    struct traits traits = {{.arena = arena}, ARENA_NEW(arena, bool, flow->count)};
    for (unsigned sweep = 0; sweep < (flow->loops.count ? SWEEPS_OVER_LOOPS : 1); sweep++) {
        for (unsigned i = 0; i < instructions.count; i++) {
            origins[i] = find_origin(shapes, &traits, instructions.items[i]);
            map_put(&traits.origins, instructions.items[i], &origins[i]);
        }
    }
    for (unsigned i = 1; i < flow->count; i++) {
        const struct node *node = flow->nodes[i];
        traits.is_rare[i] =
            node->block && (traits.is_rare[node->dominator->index] || has_rare_way_in(&traits, node));
    }
    return traits;
}
