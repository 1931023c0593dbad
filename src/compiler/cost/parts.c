/* The cost model's choice of how to split a loop that carries too many values. */
#include "compiler/bridge/analysis.h"
#include "compiler/cost/choices.h"
#include "compiler/cost/timings.h"
#include <math.h>

/* The other registers are for the terms. */
static const double CARRYING_SHARE = 0.67;
/* Parts repeat the work that they have in common. */
static const double MAX_GROWTH = 1.75;

enum { MAX_SPLIT_SIZE = 4096 }; /* in instructions */

/* The instructions of a loop that some of its results need. */
struct slice {
    struct map members;
    double carried; /* registers */
    unsigned work;
};

static void extend(const struct shapes *shapes, const struct loop *loop, struct slice *slice,
                   LLVMValueRef value)
{
    struct list pending = {.arena = shapes->unit->arena};
    for (; value; value = list_pop(&pending)) {
        if (!LLVMIsAInstruction(value) || LLVMGetInstructionParent(value) != loop->header->block ||
            !map_add(&slice->members, value))
            continue;
        bool is_vector = shape_needs_vectors(shape_of(shapes, value));
        if (is_vector && LLVMIsAPHINode(value))
            slice->carried += timing_registers(shapes->unit, LLVMTypeOf(value), shapes->tile->lanes);
        else
            slice->work += is_vector || LLVMIsALoadInst(value);
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            list_push(&pending, LLVMGetOperand(value, i));
    }
}

/* The phis by which values leave the loop, in those values' order; none if it cannot be repeated. */
static struct list results_of(const struct shapes *shapes, const struct loop *loop)
{
    struct list results = {.arena = shapes->unit->arena};
    struct list instructions = loop_instructions(shapes->flow, loop);
    if (loop->header != loop->latch || loop->exits.count != 1 || instructions.count > MAX_SPLIT_SIZE)
        return results;
    for (unsigned i = 0; i < instructions.count; i++) {
        if (bridge_has_side_effects(instructions.items[i]))
            return (struct list){0};
        FOR_EACH_USE(use, instructions.items[i])
            if (LLVMGetInstructionParent(LLVMGetUser(use)) != loop->header->block)
                list_push(&results, LLVMGetUser(use));
    }
    return results;
}

struct list cost_choose_loop_parts(const struct shapes *shapes, const struct loop *loop)
{
    struct arena *arena = shapes->unit->arena;
    struct list results = results_of(shapes, loop);
    struct list parts = {.arena = arena};
    struct slice whole = {.members = {.arena = arena}};
    for (unsigned i = 0; i < results.count; i++)
        extend(shapes, loop, &whole, LLVMGetOperand(results.items[i], 0));
    double registers = timing_register_count(shapes->unit);
    if (whole.carried <= registers)
        return parts;

    double share = whole.carried / ceil(whole.carried / (CARRYING_SHARE * registers));
    unsigned work = 0;
    for (unsigned next = 0; next < results.count;) {
        struct list *part = ARENA_NEW(arena, struct list, 1);
        struct slice slice = {.members = {.arena = arena}};
        for (part->arena = arena; next < results.count && slice.carried < share; next++) {
            extend(shapes, loop, &slice, LLVMGetOperand(results.items[next], 0));
            list_push(part, results.items[next]);
        }
        work += slice.work;
        if (slice.carried > registers || work > MAX_GROWTH * whole.work)
            return (struct list){0};
        list_push(&parts, part);
    }
    return parts;
}
