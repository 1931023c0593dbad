/* Takes the locks and fences off atomics on local memory.
 *
 * Needs: vectorized code, in which the lanes already make their updates one after another.
 * Leaves: plain updates, and `unordered` loads and stores.
 * Precondition: one thread runs a whole group, so nothing can come between a load and a store. */
#include "compiler/bridge/edit.h"
#include "compiler/optimize/passes.h"
#include "compiler/support/emit.h"

static void unlock(LLVMValueRef access)
{
    if (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access))
        LLVMSetOrdering(access, LLVMAtomicOrderingUnordered);
    else
        bridge_make_nonatomic(access);
}

bool unlock_local_atomics(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module) {
        struct list instructions = ir_instructions(unit->arena, function);
        for (unsigned i = 0; i < instructions.count; i++) {
            LLVMValueRef pointer = ir_access_pointer(instructions.items[i]);
            if (pointer && LLVMIsAtomic(instructions.items[i]) && ir_pointer_space(pointer) == SPACE_LOCAL)
                unlock(instructions.items[i]);
        }
    }
    return true;
}
