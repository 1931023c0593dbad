/* Brings in the library's side of the checks, as the passes before did for the kernel's own calls.
 *
 * Needs: the other checks written.
 * Leaves: the table of sites, and no call of a __weft_check function. */
#include "compiler/check/passes.h"
#include "compiler/check/sites.h"
#include "compiler/lower/passes.h"
#include <llvm-c/DebugInfo.h>

static void remove_marks(struct unit *unit)
{
    FOR_EACH_BLOCK(block, unit->kernel)
        FOR_EACH_INSTRUCTION(mark, block)
            if (ir_calls_prefix(mark, CALL_CHECK_OBJECT))
                ir_replace(mark, LLVMGetOperand(mark, 0));
}

bool finish_checks(struct unit *unit)
{
    remove_marks(unit);
    if (!link_more_builtins(unit) || !retarget(unit) || !lower_services(unit) || !inline_calls(unit))
        return false;
    number_sites(unit);
    if (!unit->request->report && !(unit->info->flags & KERNEL_DEBUG))
        LLVMStripModuleDebugInfo(unit->module);
    return true;
}
