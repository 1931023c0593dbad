/* Unrolls loops where that lets the vectorizer do better: `unroll` wholly, and `row-walks` in part. LLVM
 * does the copying.
 *
 * Needs: for `row-walks`, positions in place of ids.
 * Leaves: the form that it found, with no undefined operand and, after `row-walks`, narrow addresses.
 * Precondition: none beyond what LLVM's pass proves for itself. */
#include "compiler/analysis/addresses.h"
#include "compiler/bridge/analysis.h"
#include "compiler/bridge/edit.h"
#include "compiler/cost/choices.h"
#include "compiler/groups/passes.h"
#include "compiler/lower/passes.h"
#include "compiler/optimize/passes.h"

/* An inner loop's trips may become known only once the loop around it is unrolled. */
enum { MAX_ROUNDS = 4 };

bool unroll_loops(struct unit *unit)
{
    for (unsigned round = 0; round < MAX_ROUNDS; round++) {
        const struct flow *flow = flow_describe(unit, unit->kernel);
        struct list chosen = cost_choose_full_unrolling(unit, flow);
        if (!chosen.count)
            break;
        for (unsigned i = 0; i < chosen.count; i++)
            bridge_request_unrolling(
                LLVMGetBasicBlockTerminator(((struct loop *)chosen.items[i])->latch->block), 0);
        if (!unit_run_function_passes(unit, unit->kernel,
                                      "loop-unroll<O0;no-partial;no-peeling;no-runtime;upperbound>,"
                                      "instsimplify,simplifycfg,sroa") ||
            !define_unset_values(unit) || !flow_prepare(unit, unit->kernel))
            return false;
    }
    return true;
}

/* Where each work-item walks along a row of its own, the steps of an unrolled loop are one bundle: blocks
 * are loaded and transposed instead of gathered. */
bool unroll_row_walks(struct unit *unit)
{
    const struct flow *flow = flow_describe(unit, unit->kernel);
    struct tile vector = cost_choose_lanes(unit);
    const struct shapes *shapes =
        flow->loops.count && vector.lanes > 1 ? shapes_analyse(unit, flow, &vector) : NULL;
    if (!shapes || cost_leaves_rows_to_items(shapes))
        return true;
    bool unrolls = false;
    for (unsigned i = 0; i < flow->loops.count; i++) {
        const struct loop *loop = flow->loops.items[i];
        unsigned count = cost_choose_row_unrolling(shapes, loop);
        unrolls |= count > 1;
        bridge_request_unrolling(LLVMGetBasicBlockTerminator(loop->latch->block), count);
    }
    return !unrolls ||
           (unit_run_function_passes(unit, unit->kernel,
                                     "loop-unroll<O0;no-partial;no-peeling;runtime>,simplifycfg") &&
            drop_hints(unit) && flow_prepare(unit, unit->kernel) && narrow_addresses(unit) &&
            unit_run_function_passes(unit, unit->kernel, "early-cse"));
}
