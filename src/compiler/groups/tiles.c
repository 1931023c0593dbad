/* Vectorizes each region, in up to two versions. The tile version runs several vectors at once and takes
 * the common case for granted. The edge version runs one vector, stops at the box's end, and takes all
 * that the other leaves.
 *
 * Needs: positions in place of ids.
 * Leaves: after `vector`, plan->vector. After `tiles`, each region's tiles, and no pins in its loops.
 * After `vectorize`, its tile_function, its edge_function, or both. */
#include "compiler/analysis/flow.h"
#include "compiler/analysis/synchronization.h"
#include "compiler/bridge/edit.h"
#include "compiler/cost/choices.h"
#include "compiler/groups/passes.h"
#include "compiler/groups/sweeps.h"
#include "compiler/groups/turns.h"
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

static bool build_tile_version(struct unit *unit, struct region *region)
{
    if (!flow_prepare(unit, region->tile_function))
        return false;
    region->tile_function = vectorize_and_delete(unit, region->tile_function, &region->tile);
    return region->tile_function;
}

static bool build_edge_version(struct unit *unit, struct region *region)
{
    if (region->edge_tile.lanes == 1) {
        region->edge_function = region->function;
        return true;
    }
    if (!plan_is_filled_by(unit->plan, &region->edge_tile))
        guard_box(unit, region->function, &region->edge_tile);
    if (!flow_prepare(unit, region->function))
        return false;
    region->edge_function = vectorize_and_delete(unit, region->function, &region->edge_tile);
    return region->edge_function;
}

static bool has_instruction(LLVMValueRef function, bool (*is_wanted)(LLVMValueRef))
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (is_wanted(instruction))
                return true;
    return false;
}

bool choose_vector(struct unit *unit)
{
    unit->plan->vector = cost_choose_vector(unit);
    unit->code.lanes = unit->plan->vector.lanes;
    for (unsigned d = 0; d < 3; d++)
        unit->code.vector_extent[d] = tile_extent(&unit->plan->vector, d);
    return true;
}

static struct tile single_item(const struct tile *tile)
{
    return (struct tile){.lanes = 1, .vectors = 1, .columns = 1, tile->across, tile->down};
}

/* Work-items take turns one by one, unless sub-group functions need them in vectors. */
static bool choose_tiles_with_turns(struct unit *unit, struct region *region)
{
    if (has_instruction(region->function, is_cross_lane))
        return run_in_sweeps(unit, region->function);
    region->tile = region->edge_tile = single_item(&region->tile);
    return true;
}

static void choose_vector_tiles(struct unit *unit, struct region *region)
{
    region->tile = cost_choose_tile(unit, region);
    if (region->tile.lanes == 1) {
        unit_report(unit, NULL, "vectors would not pay here, so work-items run %s",
                    region->tile.vectors > 1 ? "side by side in scalar code" : "one at a time");
        region->edge_tile = single_item(&region->tile);
    }
    if (tile_items(&region->tile) > 1 &&
        (unit->request->tuned || plan_is_filled_by(unit->plan, &region->tile)))
        region->tile_function = bridge_clone_function(region->function);
}

bool choose_tiles(struct unit *unit, struct region *region)
{
    const struct plan *plan = unit->plan;
    LLVMSetValueName2(region->function, "", 0); /* the entry takes the kernel's name */
    if (!flow_prepare(unit, region->function))
        return false;
    unpin_loops(unit, region->function);
    region->tile = region->edge_tile = plan->vector;
    region->takes_turns = has_instruction(region->function, gives_turn);
    if (region->takes_turns)
        return choose_tiles_with_turns(unit, region);
    if (plan->vector.lanes > 1)
        choose_vector_tiles(unit, region);
    if (plan->spans[1] && tile_extent(&region->tile, 1) > 1)
        unit->code.rows = tile_extent(&region->tile, 1);
    return true;
}

bool vectorize_region(struct unit *unit, struct region *region)
{
    const struct tile *tile = &region->tile;
    if (region->tile_function && !build_tile_version(unit, region))
        return false;
    if (region->tile_function && !region->may_decline && plan_is_filled_by(unit->plan, tile))
        LLVMDeleteFunction(region->function);
    else if (!build_edge_version(unit, region))
        return false;
    unit_report(unit, NULL, "part %u of %u runs %u x %u work-items at once, as %u vectors of %u lanes",
                region->index + 1, unit->plan->regions.count, tile_extent(tile, 0), tile_extent(tile, 1),
                tile->vectors, tile->lanes);
    return true;
}
