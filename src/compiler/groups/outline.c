/* In a kernel with very many barriers, moves the loops of each region into a function of their own. LLVM
 * takes quadratic time over one function with so many blocks.
 *
 * Needs: each region's first and last block in the entry.
 * Precondition: a region's loops are entered only by the first, and left only for the last. */
#include "compiler/bridge/edit.h"
#include "compiler/groups/passes.h"
#include "compiler/unit/plan.h"

enum { MAX_INLINE_REGIONS = 64 };

static struct list blocks_up_to(struct arena *arena, LLVMBasicBlockRef first, LLVMBasicBlockRef end)
{
    struct list blocks = {.arena = arena};
    struct map seen = {.arena = arena};
    list_push(&blocks, first);
    map_add(&seen, end);
    for (unsigned i = 0; i < blocks.count; i++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(blocks.items[i]);
        for (unsigned k = 0; k < LLVMGetNumSuccessors(terminator); k++)
            if (map_add(&seen, LLVMGetSuccessor(terminator, k)))
                list_push(&blocks, LLVMGetSuccessor(terminator, k));
    }
    return blocks;
}

bool outline_regions(struct unit *unit)
{
    const struct list *regions = &unit->plan->regions;
    if (regions->count <= MAX_INLINE_REGIONS)
        return true;
    if (!unit_run_function_passes(unit, unit->kernel, "sroa<preserve-cfg>"))
        return false;
    struct block_set *sets = ARENA_NEW(unit->arena, struct block_set, regions->count);
    for (unsigned i = 0; i < regions->count; i++) {
        const struct region *region = regions->items[i];
        struct list blocks = blocks_up_to(unit->arena, region->first_block, region->last_block);
        sets[i] = (struct block_set){(LLVMBasicBlockRef *)blocks.items, blocks.count};
    }
    bridge_outline(unit->kernel, sets, regions->count);
    return true;
}
