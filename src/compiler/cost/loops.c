/* The cost model's choices for single loops. */
#include "compiler/analysis/bundles.h"
#include "compiler/analysis/objects.h"
#include "compiler/analysis/steps.h"
#include "compiler/bridge/analysis.h"
#include "compiler/cost/choices.h"
#include "compiler/cost/item_loops.h"
#include "compiler/cost/timings.h"
#include <stdlib.h>
#include <sys/param.h>

/* Sizes are in instructions. */
enum {
    PLAIN_UNROLLED_SIZE = 256,
    USEFUL_UNROLLED_SIZE = 2048, /* where a private array then fits in registers, or masks become constant */
    DOUBTFUL_UNROLLED_SIZE = 512,
    MAX_UNROLLED_GROWTH = 4096, /* of the kernel, in one round */
    MAX_UNROLLED_TRIPS = 128,
    MAX_UNROLLED_STEPS = 12,  /* of a loop with barriers */
    MAX_ROW_WALK_SIZE = 1280, /* once unrolled */

    UNCACHED_BYTES = 1 << 20,
    PREFETCH_TRIPS = 4,
    MAX_PREFETCHING_SIZE = 256,
};

struct loop_traits {
    unsigned size;
    bool has_barrier, has_inner_loop, indexes_private_array, has_geometric_counter;
};

static bool is_geometric_counter(const struct loop *loop, LLVMValueRef phi)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(ir_incoming_value(phi, loop->latch->block));
    return opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr || opcode == LLVMSDiv ||
           opcode == LLVMMul;
}

static struct loop_traits examine(const struct unit *unit, const struct flow *flow, const struct loop *loop)
{
    struct list instructions = loop_instructions(flow, loop);
    struct loop_traits traits = {0};
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        traits.size += !LLVMIsAPHINode(instruction) && !LLVMIsAGetElementPtrInst(instruction) &&
                       !LLVMIsATerminatorInst(instruction);
        traits.has_barrier |= ir_calls(instruction, CALL_BARRIER);
        traits.has_inner_loop |= flow_node_of(flow, instruction)->loop != loop;
        traits.indexes_private_array |= points_to_private(unit, ir_access_pointer(instruction));
    }
    FOR_EACH_PHI(phi, loop->header->block)
        traits.has_geometric_counter |= is_geometric_counter(loop, phi);
    return traits;
}

static unsigned unrolled_size_limit(const struct loop *loop, struct loop_traits traits, unsigned array_limit)
{
    if (traits.has_barrier)
        return traits.has_geometric_counter && loop->trips <= MAX_UNROLLED_STEPS ? USEFUL_UNROLLED_SIZE : 0;
    if (traits.has_inner_loop || loop->trips > MAX_UNROLLED_TRIPS)
        return 0;
    return traits.indexes_private_array ? array_limit : PLAIN_UNROLLED_SIZE;
}

struct unrolling {
    struct list loops;
    unsigned growth;
};

/* `array_limit` is the size that a loop over a private array may grow to. */
static struct unrolling plan_unrolling(struct unit *unit, const struct flow *flow, unsigned array_limit)
{
    struct list chosen = {.arena = unit->arena};
    unsigned growth = 0;
    for (unsigned i = 0; i < flow->loops.count && growth < MAX_UNROLLED_GROWTH; i++) {
        struct loop *loop = flow->loops.items[i];
        struct loop_traits traits = examine(unit, flow, loop);
        bool holds_chosen =
            chosen.count && loop_contains(loop, ((struct loop *)chosen.items[chosen.count - 1])->header);
        uint64_t size = (uint64_t)loop->trips * traits.size;
        if (loop->trips && !holds_chosen && size <= unrolled_size_limit(loop, traits, array_limit)) {
            list_push(&chosen, loop);
            growth += size;
        }
    }
    return (struct unrolling){chosen, growth};
}

/* Arrays in registers save loads and stores, but a long body leaves no room in the instruction cache for the
 * further vectors that would hide its latencies. */
struct list cost_choose_full_unrolling(struct unit *unit, const struct flow *flow)
{
    flow_count_trips(flow);
    struct unrolling rolled = plan_unrolling(unit, flow, PLAIN_UNROLLED_SIZE);
    struct unrolling unrolled = plan_unrolling(unit, flow, USEFUL_UNROLLED_SIZE);
    bool is_large = unrolled.growth > rolled.growth + USEFUL_UNROLLED_SIZE;
    if (unrolled.growth > rolled.growth + DOUBTFUL_UNROLLED_SIZE)
        unit->code.challengers |= 1 << (is_large ? TILING_UNROLLED : TILING_ROLLED);
    enum tiling_option option = unit->request->tiling.unrolling;
    return option == TILING_ROLLED || (is_large && option != TILING_UNROLLED) ? rolled.loops : unrolled.loops;
}

unsigned cost_choose_row_unrolling(const struct shapes *shapes, const struct loop *loop)
{
    if (loop->header != loop->latch || loop_diverges(shapes, loop) ||
        !cost_fills_lanes(shapes->unit->plan, shapes->tile))
        return 1;
    unsigned count = 1;
    FOR_EACH_INSTRUCTION(instruction, loop->header->block) {
        LLVMValueRef pointer = ir_access_pointer(instruction);
        if (!pointer || LLVMIsAtomic(instruction) || points_to_private(shapes->unit, pointer) ||
            !has_distant_lanes(shape_of(shapes, pointer)))
            continue;
        int64_t step = llabs(step_of_address(shapes->flow, loop, pointer));
        int64_t size = (int64_t)LLVMStoreSizeOfType(shapes->unit->layout, ir_access_type(instruction));
        int64_t row_bytes = MIN(MAX_ROW_LENGTH * size, unit_isa(shapes->unit)->register_bytes);
        if (step && powerof2(step))
            count = MAX(count, row_bytes / step);
    }
    return count * examine(shapes->unit, shapes->flow, loop).size <= MAX_ROW_WALK_SIZE ? count : 1;
}

bool cost_leaves_rows_to_items(const struct shapes *shapes)
{
    flow_count_trips(shapes->flow);
    for (unsigned i = 0; i < shapes->flow->loops.count; i++) {
        const struct loop *loop = shapes->flow->loops.items[i];
        if (cost_choose_row_unrolling(shapes, loop) > 1 && lanes_along_loop(shapes, loop) == 1)
            return false;
    }
    return true;
}

int64_t cost_choose_prefetch_distance(const struct shapes *shapes, const struct loop *loop, LLVMValueRef load)
{
    LLVMValueRef pointer = LLVMGetOperand(load, 0);
    const struct shape *shape = shape_of(shapes, pointer);
    if (ir_pointer_space(pointer) != SPACE_GLOBAL || !shape->offsets || has_distant_lanes(shape))
        return 0;
    if (examine(shapes->unit, shapes->flow, loop).size > MAX_PREFETCHING_SIZE)
        return 0;
    int64_t step;
    /* Nothing tells where the next trips go, but later tiles will read beside each of these. */
    if (!step_find(shapes->flow, loop, pointer, &step))
        return shapes->unit->plan->spans[0] ? PREFETCH_ITEMS * shape_offset(shape, 1) : 0;
    bool is_cached = loop->trips && (uint64_t)llabs(step) * loop->trips < UNCACHED_BYTES;
    return llabs(step) < FAR_STRIDE_BYTES || is_cached ? 0 : PREFETCH_TRIPS * step;
}
