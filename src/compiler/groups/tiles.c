/* Vectorizes each region, in up to two versions. The tile version runs several vectors at once and takes
 * the common case for granted. The edge version runs one vector, stops at the box's end, and takes all
 * that the other leaves. */
#include "compiler/bridge/edit.h"
#include "compiler/groups/cost.h"
#include "compiler/groups/passes.h"
#include "compiler/vectorize/assumptions.h"
#include "compiler/vectorize/flow.h"
#include "compiler/vectorize/packs.h"
#include "compiler/vectorize/vectorize.h"

/* Work-items outside the box return at once. Their positions break the ranges that were promised. */
static void guard_box(struct unit *unit, LLVMValueRef function, const struct tile *tile)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMInt32TypeInContext(unit->context);
    LLVMBasicBlockRef body = LLVMGetEntryBasicBlock(function);
    LLVMPositionBuilderAtEnd(builder, LLVMInsertBasicBlockInContext(unit->context, body, ""));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMValueRef is_inside = ir_bool(unit->context, true);
    for (unsigned d = 0; d < 3; d++) {
        if (tile_extent(tile, d) == 1)
            continue;
        LLVMValueRef position = plan_build_call(unit, CALL_POSITION, type, d);
        is_inside = LLVMBuildAnd(
            builder,
            LLVMBuildICmp(builder, LLVMIntSLT, position, plan_build_call(unit, CALL_EXTENT, type, d), ""),
            is_inside, "");
    }
    LLVMBasicBlockRef outside = ir_add_block(builder);
    LLVMBuildCondBr(builder, is_inside, body, outside);
    LLVMPositionBuilderAtEnd(builder, outside);
    LLVMBuildRetVoid(builder);
}

static LLVMValueRef vectorize_and_delete(struct unit *unit, LLVMValueRef function, const struct tile *tile)
{
    LLVMValueRef vectorized = vectorize_function(unit, function, tile);
    LLVMDeleteFunction(function);
    return unit_run_function_passes(unit, vectorized, "mem2reg") ? vectorized : NULL;
}

static void leave_scalar(struct region *region, const struct tile *tile)
{
    region->tile = region->edge_tile = *tile;
    region->edge_function = region->function;
}

static bool vectorize_region(struct unit *unit, struct region *region)
{
    const struct plan *plan = unit->plan;
    const char *clean_up = unit->request->tuned ? "early-cse<memssa>,loop-mssa(licm)" : "early-cse";
    if (!unit_run_function_passes(unit, region->function, clean_up) || !flow_prepare(unit, region->function))
        return false;
    region->edge_tile = plan->vector;
    region->tile = cost_choose_tile(unit, region);
    if (region->tile.lanes == 1) {
        unit_report(unit, NULL, "would gather more than it computes, so work-items run one at a time");
        leave_scalar(region, &region->tile);
        /* One work-item's own loops and short vectors may still suit LLVM's vectorizers. */
        return unit_run_function_passes(unit, region->function,
                                        "instcombine<no-verify-fixpoint>,loop-vectorize,slp-vectorizer");
    }
    bool fills = plan_is_filled_by(plan, &region->tile);
    bool may_decline = false;
    if (unit->request->tuned || fills) {
        LLVMValueRef copy = bridge_clone_function(region->function);
        may_decline =
            unit->request->tuned && assumptions_hoist(unit, copy, &region->tile, !plan->has_barriers);
        if (unit->request->tuned) {
            packs_keep_in_rows(unit, copy, &region->tile);
            if (!unit_run_function_passes(unit, copy, "adce") || !flow_prepare(unit, copy))
                return false;
        }
        region->tile_function = vectorize_and_delete(unit, copy, &region->tile);
        if (!region->tile_function)
            return false;
    }
    if (fills && !may_decline) {
        LLVMDeleteFunction(region->function);
        return true;
    }
    if (!plan_is_filled_by(plan, &region->edge_tile))
        guard_box(unit, region->function, &region->edge_tile);
    if (!flow_prepare(unit, region->function))
        return false;
    region->edge_function = vectorize_and_delete(unit, region->function, &region->edge_tile);
    return region->edge_function != NULL;
}

bool choose_vector(struct unit *unit)
{
    unit->plan->vector = cost_choose_vector(unit);
    unit->code.lanes = unit->plan->vector.lanes;
    return true;
}

bool vectorize_regions(struct unit *unit)
{
    const struct plan *plan = unit->plan;
    for (unsigned i = 0; i < plan->regions.count; i++) {
        struct region *region = plan->regions.items[i];
        LLVMSetValueName2(region->function, "", 0); /* the entry takes the kernel's name */
        if (plan->vector.lanes == 1)
            leave_scalar(region, &plan->vector);
        else if (!vectorize_region(unit, region))
            return false;
        if (plan->spans[1] && tile_extent(&region->tile, 1) > 1)
            unit->code.rows = tile_extent(&region->tile, 1);
        unit_report(unit, NULL, "part %u of %u runs %u x %u work-items at once, as %u vectors of %u lanes",
                    i + 1, plan->regions.count, tile_extent(&region->tile, 0), tile_extent(&region->tile, 1),
                    region->tile.vectors, region->tile.lanes);
    }
    unit->kernel = NULL;
    return true;
}
