/* Brings in the library's side of the checks, as the passes before did for the kernel's own calls.
 *
 * Needs: the other checks written.
 * Leaves: the table of sites, and no call of a __weft_check function. A large kernel is hurried: no optional
 * pass runs, and it has one lane unless it uses sub-groups. */
#include "compiler/check/passes.h"
#include "compiler/check/sites.h"
#include "compiler/codegen/emit.h"
#include "compiler/lower/passes.h"
#include <llvm-c/DebugInfo.h>

/* Each access adds several blocks, and the back end's time grows with the square of their number. A hot
 * kernel can wait longer, as it is compiled in the background. */
enum { MAX_BASELINE_BLOCKS = 500, MAX_TUNED_BLOCKS = 1000 };

static void hurry_if_large(struct unit *unit)
{
    if (LLVMCountBasicBlocks(unit->kernel) <= (unit->request->tuned ? MAX_TUNED_BLOCKS : MAX_BASELINE_BLOCKS))
        return;
    unit_report(unit, NULL, "is so large with its checks that it is not optimized");
    unit->is_hurried = true;
    LLVMDisposeTargetMachine(unit->machine);
    unit->machine = create_target_machine(unit);
}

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
    hurry_if_large(unit);
    if (!unit->request->report && !(unit->info->flags & KERNEL_DEBUG))
        LLVMStripModuleDebugInfo(unit->module);
    return true;
}
