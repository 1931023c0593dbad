/* A work-item that reaches `unreachable` ends there. Producers of SPIR-V write it after a call that reports
 * an error, and LLVM would drop the test that leads to it.
 *
 * Needs: everything inlined that may reach one.
 * Leaves: no `unreachable`. */
#include "compiler/analysis/flow.h"
#include "compiler/lower/passes.h"

bool return_at_dead_ends(struct unit *unit)
{
    flow_return_at_dead_ends(unit, unit->kernel);
    return true;
}
