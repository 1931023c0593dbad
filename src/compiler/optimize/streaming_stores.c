/* Streams output past the caches, where it would only push everything else out.
 *
 * Leaves: `nontemporal` stores, and plan->has_streaming_stores, for which the entry ends with a fence.
 * Precondition: the launch's buffers are far larger than the cache, and the kernel does nothing with this one
 * but plain stores. It orders no access for other groups or the host. */
#include "compiler/analysis/buffer_uses.h"
#include "compiler/cost/choices.h"
#include "compiler/optimize/passes.h"

bool stream_outputs(struct unit *unit)
{
    if (unit->plan->vector.lanes == 1 || !unit->plan->facts.is_streaming || !unit_isa(unit)->streaming_fence)
        return true;
    struct buffer_uses uses = buffer_uses_find(unit);
    struct list stores = {.arena = unit->arena};
    for (unsigned argument = 0; argument < MAX_TRACKED_ARGUMENTS; argument++) {
        const struct list *accesses = &uses.accesses[argument];
        bool is_only_written = true;
        for (unsigned i = 0; is_only_written && i < accesses->count; i++)
            is_only_written = LLVMIsAStoreInst(accesses->items[i]) && !LLVMIsAtomic(accesses->items[i]);
        for (unsigned i = 0; is_only_written && i < accesses->count; i++)
            list_push(&stores, accesses->items[i]);
    }
    unit->plan->has_streaming_stores = cost_affords_streaming(unit, &stores);
    LLVMMetadataRef one = LLVMValueAsMetadata(ir_int32(unit->context, 1));
    LLVMValueRef hint = LLVMMetadataAsValue(unit->context, LLVMMDNodeInContext2(unit->context, &one, 1));
    for (unsigned i = 0; unit->plan->has_streaming_stores && i < stores.count; i++)
        ir_set_metadata(stores.items[i], "nontemporal", hint);
    return true;
}
