/* Builds the kernel_entry around the vectorized regions:
 *
 *     for each box in the range of groups
 *         for each region, in the order in which the work-items reach them
 *             for each tile of the box
 *                 if it does not fit, or the tile version declines it
 *                     for each vector of it: the edge version
 *
 * Needs: every region vectorized.
 * Leaves: the entry as unit->kernel, and plan->final_return. */
#include "compiler/bridge/edit.h"
#include "compiler/groups/frame.h"
#include "compiler/groups/passes.h"

/* Keeps the positions in a box far inside 32 bits. */
enum { MAX_SPANNED_GROUPS = 1 << 16 };

static LLVMValueRef build_minimum(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b)
{
    return ir_build_intrinsic(builder, "llvm.umin", LLVMTypeOf(a), (LLVMValueRef[]){a, b}, 2);
}

static LLVMValueRef build_region_call(LLVMBuilderRef builder, LLVMValueRef function)
{
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, NULL, 0, "");
}

struct area {
    LLVMValueRef start[3], end[3];
};

struct nest {
    unsigned dimensions[3]; /* the outermost first */
    struct counted_loop loops[3];
};

static struct nest begin_tiles(struct unit *unit, const struct frame *frame, const struct tile *tile,
                               const struct area *area)
{
    struct nest nest = {.dimensions = {tile_outer(tile), tile->down, tile->across}};
    for (unsigned i = 0; i < 3; i++)
        nest.loops[i] = ir_begin_loop(unit->builder, area->start[nest.dimensions[i]]);
    for (unsigned i = 0; i < 3; i++)
        LLVMBuildStore(unit->builder, nest.loops[i].index, frame->position[nest.dimensions[i]]);
    return nest;
}

static void end_tiles(struct unit *unit, const struct nest *nest, const struct tile *tile,
                      const struct area *area)
{
    for (unsigned i = 3; i-- > 0;) {
        unsigned d = nest->dimensions[i];
        ir_end_loop(unit->builder, &nest->loops[i],
                    ir_integer(LLVMTypeOf(area->end[d]), tile_extent(tile, d)), area->end[d]);
    }
}

static void build_edges(struct unit *unit, const struct frame *frame, const struct region *region,
                        const struct area *area)
{
    struct nest nest = begin_tiles(unit, frame, &region->edge_tile, area);
    build_region_call(unit->builder, region->edge_function);
    end_tiles(unit, &nest, &region->edge_tile, area);
}

static void build_tile_or_edges(struct unit *unit, const struct frame *frame, const struct region *region,
                                const struct area *box)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef fits = ir_bool(unit->context, true);
    struct area tile;
    for (unsigned d = 0; d < 3; d++) {
        tile.start[d] = ir_read_variable(builder, frame->position[d]);
        tile.end[d] = LLVMBuildNUWAdd(
            builder, tile.start[d], ir_integer(LLVMTypeOf(tile.start[d]), tile_extent(&region->tile, d)), "");
        if (tile_extent(&region->tile, d) > 1 && !plan_is_filled_by(unit->plan, &region->tile)) {
            fits = LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntULE, tile.end[d], box->end[d], ""),
                                fits, "");
            tile.end[d] = build_minimum(builder, tile.end[d], box->end[d]);
        }
    }
    LLVMBasicBlockRef whole = ir_add_block(builder);
    LLVMBasicBlockRef edges = ir_add_block(builder);
    LLVMBasicBlockRef done = ir_add_block(builder);
    bridge_expect_successor(LLVMBuildCondBr(builder, fits, whole, edges), 0);
    LLVMPositionBuilderAtEnd(builder, whole);
    bridge_expect_successor(
        LLVMBuildCondBr(builder, build_region_call(builder, region->tile_function), done, edges), 0);
    LLVMPositionBuilderAtEnd(builder, edges);
    build_edges(unit, frame, region, &tile);
    LLVMBuildBr(builder, done);
    LLVMPositionBuilderAtEnd(builder, done);
}

static void build_region_loops(struct unit *unit, const struct frame *frame, const struct region *region)
{
    struct area box;
    for (unsigned d = 0; d < 3; d++) {
        box.end[d] = ir_read_variable(unit->builder, frame->extent[d]);
        box.start[d] = LLVMConstNull(LLVMTypeOf(box.end[d]));
    }
    if (!region->tile_function) {
        build_edges(unit, frame, region, &box);
        return;
    }
    struct nest nest = begin_tiles(unit, frame, &region->tile, &box);
    if (region->edge_function)
        build_tile_or_edges(unit, frame, region, &box);
    else
        build_region_call(unit->builder, region->tile_function);
    end_tiles(unit, &nest, &region->tile, &box);
}

static void build_rounds(struct unit *unit, const struct frame *frame, const struct region *region)
{
    LLVMBuilderRef builder = unit->builder;
    unsigned waits = unit->plan->anyone_waits->index;
    LLVMBuildStore(builder, ir_bool(unit->context, false), frame->shared[waits]);
    LLVMBasicBlockRef round = ir_continue_in_new_block(builder);
    LLVMBuildStore(builder, ir_bool(unit->context, false), frame->storage[waits]);
    build_region_loops(unit, frame, region);
    LLVMValueRef goes_on = ir_read_variable(builder, frame->storage[waits]);
    LLVMBasicBlockRef done = ir_add_block(builder);
    LLVMBuildStore(builder, goes_on, frame->shared[waits]);
    LLVMBuildCondBr(builder, goes_on, round, done);
    LLVMPositionBuilderAtEnd(builder, done);
}

static void build_region(struct unit *unit, const struct frame *frame, struct region *region,
                         const LLVMBasicBlockRef *starts, LLVMBasicBlockRef done)
{
    LLVMBuilderRef builder = unit->builder;
    const struct storage *next = unit->plan->next_region;
    if (region->successors.count)
        LLVMBuildStore(builder, LLVMConstAllOnes(next->type), frame->storage[next->index]);
    region->first_block = ir_continue_in_new_block(builder);
    (region->takes_turns ? build_rounds : build_region_loops)(unit, frame, region);
    region->last_block = ir_continue_in_new_block(builder);
    for (unsigned i = 0; i < region->shared_stores.count; i++) {
        unsigned index = ((const struct storage *)region->shared_stores.items[i])->index;
        LLVMBuildStore(builder, ir_read_variable(builder, frame->storage[index]), frame->shared[index]);
    }
    /* Unless the region can return, its last successor needs no test. */
    unsigned tested = region->successors.count;
    if (tested && !region->returns)
        done = starts[((const struct region *)region->successors.items[--tested])->index];
    if (!tested) {
        LLVMBuildBr(builder, done);
        return;
    }
    LLVMValueRef choice =
        LLVMBuildSwitch(builder, ir_read_variable(builder, frame->storage[next->index]), done, tested);
    for (unsigned i = 0; i < tested; i++) {
        unsigned index = ((const struct region *)region->successors.items[i])->index;
        LLVMAddCase(choice, ir_integer(next->type, index), starts[index]);
    }
}

static void build_regions(struct unit *unit, const struct frame *frame)
{
    const struct list *regions = &unit->plan->regions;
    LLVMBasicBlockRef *starts = ARENA_NEW(unit->arena, LLVMBasicBlockRef, regions->count);
    for (unsigned i = 0; i < regions->count; i++)
        starts[i] = ir_add_block(unit->builder);
    LLVMBasicBlockRef done = ir_add_block(unit->builder);
    LLVMBuildBr(unit->builder, starts[0]);
    for (unsigned i = 0; i < regions->count; i++) {
        LLVMPositionBuilderAtEnd(unit->builder, starts[i]);
        build_region(unit, frame, regions->items[i], starts, done);
    }
    LLVMPositionBuilderAtEnd(unit->builder, done);
}

static LLVMValueRef build_extent(struct unit *unit, unsigned dimension, LLVMValueRef first,
                                 LLVMValueRef spanned)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef others = LLVMBuildSub(builder, spanned, ir_integer(LLVMTypeOf(spanned), 1), "");
    LLVMValueRef last = plan_build_local_size(unit, dimension, LLVMBuildAdd(builder, first, others, ""));
    others = LLVMBuildTrunc(builder, others, LLVMTypeOf(last), "");
    return LLVMBuildAdd(builder, LLVMBuildMul(builder, others, plan_build_enqueued_size(unit, dimension), ""),
                        last, "");
}

/* A box takes the rest of a row of groups, or whole rows. Returns how many groups that is. */
static LLVMValueRef build_box(struct unit *unit, const struct frame *frame, LLVMValueRef group)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef word = LLVMTypeOf(group);
    LLVMValueRef one = ir_integer(word, 1);
    LLVMValueRef left = LLVMBuildSub(builder, LLVMGetParam(unit->kernel, 3), group, "");
    LLVMValueRef taken = one;
    LLVMValueRef extents[3];
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef count =
            plan_build_launch_field(unit, offsetof(struct launch, group_count[d]), sizeof(uint64_t));
        LLVMValueRef first = d < 2 ? LLVMBuildURem(builder, group, count, "") : group;
        LLVMValueRef spanned = one;
        if (unit->plan->spans[d]) {
            spanned = build_minimum(builder, LLVMBuildSub(builder, count, first, ""),
                                    ir_integer(word, unit->plan->joined_groups ?: MAX_SPANNED_GROUPS));
            spanned = build_minimum(builder, spanned, left);
        }
        LLVMValueRef is_whole_row = LLVMBuildICmp(builder, LLVMIntEQ, spanned, count, "");
        left = LLVMBuildSelect(builder, is_whole_row, LLVMBuildUDiv(builder, left, count, ""), one, "");
        group = LLVMBuildUDiv(builder, group, count, "");
        taken = LLVMBuildMul(builder, taken, spanned, "");
        extents[d] = build_extent(unit, d, first, spanned);
        LLVMBuildStore(builder, first, frame->first_group[d]);
    }
    for (unsigned d = 1; unit->plan->is_flat && d < 3; d++) {
        extents[0] = LLVMBuildMul(builder, extents[0], extents[d], "");
        extents[d] = ir_integer(LLVMTypeOf(extents[d]), 1);
    }
    for (unsigned d = 0; d < 3; d++)
        LLVMBuildStore(builder, extents[d], frame->extent[d]);
    return taken;
}

static LLVMValueRef declare_entry(struct unit *unit)
{
    LLVMTypeRef word = LLVMInt64TypeInContext(unit->context);
    LLVMTypeRef parameters[] = {LLVMPointerTypeInContext(unit->context, SPACE_CONSTANT),
                                LLVMPointerTypeInContext(unit->context, SPACE_GLOBAL), word, word};
    LLVMValueRef entry =
        LLVMAddFunction(unit->module, unit->plan->name,
                        LLVMFunctionType(LLVMVoidTypeInContext(unit->context), parameters, 4, false));
    ir_add_attribute(entry, LLVMAttributeFunctionIndex, "nounwind", 0);
    ir_add_attribute(entry, 1, "dereferenceable", unit->info->record_size);
    ir_add_attribute(entry, 1, "align", LAUNCH_ALIGNMENT);
    ir_add_attribute(entry, 2, "dereferenceable", sizeof(struct worker));
    ir_add_attribute(entry, 2, "align", _Alignof(struct worker));
    return entry;
}

bool build_entry(struct unit *unit)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMSetCurrentDebugLocation2(builder, NULL);
    unit->kernel = declare_entry(unit);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(unit->context, unit->kernel, ""));
    struct frame frame = frame_create(unit);
    struct counted_loop groups = ir_begin_loop(builder, LLVMGetParam(unit->kernel, 2));
    LLVMValueRef taken = build_box(unit, &frame, groups.index);
    build_regions(unit, &frame);
    ir_end_loop(builder, &groups, taken, LLVMGetParam(unit->kernel, 3));
    if (unit->plan->has_streaming_stores) /* which are weakly ordered */
        ir_build_intrinsic(builder, unit_isa(unit)->streaming_fence, LLVMVoidTypeInContext(unit->context),
                           NULL, 0);
    unit->plan->final_return = LLVMBuildRetVoid(builder);
    frame_resolve(unit, &frame);
    return true;
}
