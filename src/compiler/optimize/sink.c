/* A region computes ids and addresses again at its start. This moves them into the branches that use them,
 * where a guess is tested for the active lanes alone: a clamped index is then regular wherever the clamped
 * work-items stay out.
 *
 * Precondition: none beyond what LLVM's pass proves for itself. */
#include "compiler/optimize/passes.h"

bool sink_into_branches(struct unit *unit, struct region *region)
{
    return !region->index || unit_run_function_passes(unit, region->function, "sink");
}
