/* Loop strength reduction, where it pays. The back end's own run of it is turned off: it is cubic in
 * the number of loops, of which each barrier makes some.
 *
 * Precondition: none beyond what LLVM's pass proves for itself. */
#include "compiler/codegen/passes.h"

enum { MAX_LOOPS_TO_REDUCE = 128 };

static unsigned count_backward_branches(struct unit *unit)
{
    struct map earlier = {.arena = unit->arena};
    unsigned count = 0;
    FOR_EACH_BLOCK(block, unit->kernel) {
        map_add(&earlier, block);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            count += map_get(&earlier, LLVMGetSuccessor(branch, i)) != NULL;
    }
    return count;
}

bool reduce_strength(struct unit *unit)
{
    return count_backward_branches(unit) > MAX_LOOPS_TO_REDUCE ||
           unit_run_function_passes(unit, unit->kernel, "loop(canon-freeze,loop-reduce)");
}
