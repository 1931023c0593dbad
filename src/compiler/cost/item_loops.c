#include "compiler/cost/item_loops.h"
#include "compiler/analysis/addresses.h"
#include "compiler/analysis/objects.h"
#include "compiler/analysis/steps.h"
#include "compiler/vectorize/instructions.h"
#include <stdlib.h>
#include <sys/param.h>

enum { MAX_INTERLEAVED_ELEMENTS = 4, MAX_COMPARED_STORES = 32, RECENT_TRIPS = 16 };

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
