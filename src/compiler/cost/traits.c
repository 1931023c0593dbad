#include "compiler/cost/traits.h"
#include "compiler/analysis/addresses.h"
#include "compiler/analysis/objects.h"
#include "compiler/analysis/steps.h"
#include "compiler/bridge/analysis.h"
#include "compiler/vectorize/instructions.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum { ALL_DIMENSIONS = 7, SWEEPS_OVER_LOOPS = 3 };
enum { MAX_INTERLEAVED_ELEMENTS = 4, MAX_COMPARED_STORES = 32, RECENT_TRIPS = 16 };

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
    else if (is_masked || ir_calls(instruction, CALL_ITEM) || bridge_has_side_effects(instruction))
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
        LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(node->block))))
        return 1;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(parent->block);
    unsigned edge = parent->successors[1] == node;
    return bridge_is_unlikely(branch, edge) ? RARE_SHARE
                                            : share_of_edge(shapes, traits, LLVMGetCondition(branch), edge);
}

struct traits traits_find(const struct shapes *shapes)
{
    struct arena *arena = shapes->unit->arena;
    const struct flow *flow = shapes->flow;
    struct list instructions = flow_instructions(flow, 0, flow->count);
    struct origin *origins = ARENA_NEW(arena, struct origin, instructions.count);
    struct traits traits = {{.arena = arena}, ARENA_NEW(arena, double, flow->count)};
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

/* Whether one trip may read what a recent one has stored, as far as constant offsets tell. */
static bool carries_through_memory(const struct list *stores, LLVMValueRef access, int64_t step)
{
    int64_t offset, other;
    LLVMValueRef row = address_split(ir_access_pointer(access), &offset);
    for (unsigned i = 0; i < MIN(stores->count, MAX_COMPARED_STORES); i++)
        if (address_split(ir_access_pointer(stores->items[i]), &other) == row &&
            llabs(other - offset) >= llabs(step) && llabs(other - offset) <= RECENT_TRIPS * llabs(step))
            return true;
    return false;
}

/* The bytes of the elements that an instruction walks along, or 0 if it can be repeated in lanes without
 * any; SIZE_MAX if it keeps the trips apart. */
static size_t walked_size(const struct shapes *shapes, const struct loop *loop, const struct list *stores,
                          LLVMValueRef instruction)
{
    LLVMValueRef pointer = ir_access_pointer(instruction);
    int64_t step;
    if (LLVMIsAPHINode(instruction))
        return step_find(shapes->flow, loop, instruction, &step) ? 0 : SIZE_MAX;
    if (!pointer)
        return LLVMIsATerminatorInst(instruction) || is_elementwise(instruction) ? 0 : SIZE_MAX;
    size_t size = LLVMStoreSizeOfType(shapes->unit->layout, ir_access_type(instruction));
    bool is_shared_array =
        shapes->unit->plan->synchronization.has_barriers && points_to_private(shapes->unit, pointer);
    if (LLVMIsAtomic(instruction) || ir_is_volatile(instruction) || is_shared_array ||
        !step_find(shapes->flow, loop, pointer, &step) ||
        (size_t)llabs(step) > MAX_INTERLEAVED_ELEMENTS * size ||
        carries_through_memory(stores, instruction, step))
        return SIZE_MAX;
    return step ? size : 0;
}

unsigned lanes_along_loop(const struct shapes *shapes, const struct loop *loop)
{
    if (!plan_allows(shapes->unit->plan, TECHNIQUE_WITHIN_ITEM) || loop->header != loop->latch)
        return 1;
    struct list instructions = loop_instructions(shapes->flow, loop), stores = {.arena = instructions.arena};
    for (unsigned i = 0; i < instructions.count; i++)
        if (LLVMIsAStoreInst(instructions.items[i]))
            list_push(&stores, instructions.items[i]);
    size_t widest = 0;
    for (unsigned i = 0; i < instructions.count && widest != SIZE_MAX; i++) {
        size_t size = walked_size(shapes, loop, &stores, instructions.items[i]);
        widest = MAX(widest, size);
    }
    size_t lanes = widest ? unit_isa(shapes->unit)->register_bytes / widest : 0;
    return lanes && (!loop->trips || loop->trips >= lanes) ? lanes : 1;
}
