/* Puts the kernel's accesses into the form of analysis/addresses.h.
 *
 * Leaves: after `drop-hints`, no lifetime marker, assumption or prefetch. After `addresses`, a 32-bit
 * index in each access to a small object, and in no other.
 * Precondition: an access stays inside its object. */
#include "compiler/analysis/addresses.h"
#include "compiler/groups/passes.h"

/* Hints that hold for one work-item say nothing of a vector. */
static bool is_hint(LLVMValueRef instruction)
{
    static const char *const hints[] = {"llvm.lifetime.", "llvm.assume", "llvm.invariant.", "llvm.prefetch"};
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (ir_calls_prefix(instruction, hints[i]))
            return !LLVMGetFirstUse(instruction);
    return false;
}

bool drop_hints(struct unit *unit)
{
    FOR_EACH_BLOCK(block, unit->kernel)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (is_hint(instruction))
                LLVMInstructionEraseFromParent(instruction);
    return true;
}

bool narrow_addresses(struct unit *unit)
{
    addresses_rewrite(unit, unit->kernel);
    return unit_run_function_passes(unit, unit->kernel, "adce");
}
