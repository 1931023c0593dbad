/* One thread runs a whole group, so nothing can come between a load and a store of local memory. Once
 * work-items take their turns in vectorized code, local atomics need no lock and no fence. */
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
