/* Splits the kernel at its barriers into regions, each a function without any. A region restores what
 * is live at its start, and at each exit saves what it changed and names the region to run next.
 * Karrenberg and Hack, "Improving Performance of OpenCL on CPUs", 2012.
 *
 * Splitting comes before vectorizing, so that each region can have a tile of its own size. Where
 * work-items may return while others go on to a barrier, each keeps a flag that says it is still there.
 *
 * Needs: the kernel's vector, and private arrays placed.
 * Leaves: plan->regions, the storage for what crosses between them, and no barrier.
 * Precondition of `shared-code`, which also cuts before code that many regions would each copy: all
 * work-items arrive at the cut together, and none waits for another. */
#include "compiler/analysis/synchronization.h"
#include "compiler/bridge/edit.h"
#include "compiler/groups/crossings.h"
#include "compiler/groups/passes.h"
#include <llvm-c/DebugInfo.h>

/* A block that more regions than this would hold starts a region of its own. */
enum { MAX_COPIES = 3 };

struct splitter {
    struct unit *unit;
    const struct flow *flow;
    struct crossings crossings;
    struct list starts;
    struct storage *is_running; /* NULL if all work-items reach each barrier */
};

struct cloner {
    struct splitter *splitter;
    const struct start *start;
    struct list nodes;
    struct map blocks;    /* original -> clone */
    struct map values;    /* original -> clone */
    struct map variables; /* original that is live at the start -> an alloca with its current value */
};

static void add_start(struct splitter *splitter, LLVMBasicBlockRef block)
{
    struct arena *arena = splitter->unit->arena;
    struct start *start = ARENA_NEW(arena, struct start, 1);
    start->live.arena = arena;
    start->region = ARENA_NEW(arena, struct region, 1);
    *start->region = (struct region){
        .index = splitter->starts.count, .successors = {.arena = arena}, .shared_stores = {.arena = arena}};
    list_push(&splitter->unit->plan->regions, start->region);
    list_push(&splitter->starts, start);
    map_put(&splitter->crossings.starts, block, start);
}

static void cut_at_barriers(struct splitter *splitter)
{
    struct list instructions = ir_instructions(splitter->unit->arena, splitter->unit->kernel);
    for (unsigned i = instructions.count; i-- > 0;)
        if (ir_calls(instructions.items[i], CALL_BARRIER)) {
            add_start(splitter, bridge_split_block(instructions.items[i]));
            LLVMInstructionEraseFromParent(instructions.items[i]);
        }
}

static bool may_skip_barriers(const struct splitter *splitter, const struct shapes *shapes)
{
    for (unsigned i = 0; i < shapes->flow->count; i++) {
        LLVMBasicBlockRef block = shapes->flow->nodes[i]->block;
        if (block && map_get(&splitter->crossings.starts, block) && shapes->divergence[i].is_partial)
            return true;
    }
    return false;
}

/* Without this, each of n conditional barriers in a row would hold a copy of all the code after it. A cut is
 * one more barrier, so it needs all work-items to arrive together, which those that skipped one would not. */
static void cut_shared_code(struct splitter *splitter, const struct shapes *shapes)
{
    const struct flow *flow = shapes->flow;
    struct list *holders = ARENA_NEW(splitter->unit->arena, struct list, flow->count);
    for (unsigned i = 0; i < flow->count; i++)
        holders[i].arena = splitter->unit->arena;
    for (unsigned i = 0; i < flow->count; i++) {
        struct node *node = flow->nodes[i];
        bool is_start = node->block && map_get(&splitter->crossings.starts, node->block);
        bool must_cut = node->block && holders[i].count > MAX_COPIES && !shapes->divergence[i].is_partial;
        if (must_cut)
            add_start(splitter, bridge_split_block(ir_first_after_phis(node->block)));
        if (is_start || must_cut) {
            holders[i].count = 0;
            list_push(&holders[i], node);
        }
        for (unsigned k = 0; k < node->successor_count; k++)
            for (unsigned h = 0; h < holders[i].count && h <= MAX_COPIES; h++)
                if (!list_contains(&holders[node->successors[k]->index], holders[i].items[h]))
                    list_push(&holders[node->successors[k]->index], holders[i].items[h]);
    }
}

static LLVMValueRef build_place(struct unit *unit, const struct storage *storage)
{
    LLVMValueRef place = plan_build_storage(unit, storage);
    if (!storage->is_per_item)
        return place;
    LLVMValueRef slot = plan_build_slot(unit);
    return LLVMBuildGEP2(unit->builder, storage->type, place, &slot, 1, "");
}

/* A vector of bits has no vector access, so truth values are kept as bytes. */
static LLVMTypeRef stored_type(const struct storage *storage)
{
    LLVMContextRef context = LLVMGetTypeContext(storage->type);
    return storage->is_per_item && storage->type == LLVMInt1TypeInContext(context)
               ? LLVMInt8TypeInContext(context)
               : storage->type;
}

static void build_save(struct unit *unit, struct region *region, struct storage *storage, LLVMValueRef value)
{
    LLVMBuildStore(unit->builder, LLVMBuildZExtOrBitCast(unit->builder, value, stored_type(storage), ""),
                   build_place(unit, storage));
    if (!storage->is_per_item && !list_contains(&region->shared_stores, storage))
        list_push(&region->shared_stores, storage);
}

static LLVMValueRef build_restore(struct unit *unit, const struct storage *storage)
{
    if (storage->is_per_item) {
        LLVMValueRef stored =
            LLVMBuildLoad2(unit->builder, stored_type(storage), build_place(unit, storage), "");
        return LLVMBuildTruncOrBitCast(unit->builder, stored, storage->type, "");
    }
    return plan_build_shared(unit, storage);
}

/* What stands for an original value at the builder. */
static LLVMValueRef current_value(struct cloner *cloner, LLVMValueRef original)
{
    LLVMValueRef variable = map_get(&cloner->variables, original);
    if (variable)
        return ir_read_variable(cloner->splitter->unit->builder, variable);
    return LLVMIsAInstruction(original) ? map_get(&cloner->values, original) : original;
}

static LLVMValueRef build_clone(struct cloner *cloner, LLVMValueRef original)
{
    LLVMValueRef clone = LLVMInstructionClone(original);
    for (int i = 0; i < LLVMGetNumOperands(original); i++)
        LLVMSetOperand(clone, i, current_value(cloner, LLVMGetOperand(original, i)));
    LLVMSetCurrentDebugLocation2(cloner->splitter->unit->builder, LLVMInstructionGetDebugLoc(original));
    LLVMInsertIntoBuilder(cloner->splitter->unit->builder, clone);
    return clone;
}

static void build_prologue(struct cloner *cloner)
{
    struct unit *unit = cloner->splitter->unit;
    if (cloner->splitter->is_running && cloner->start->region->index > 0) {
        LLVMBasicBlockRef running = ir_add_block(unit->builder);
        LLVMBasicBlockRef returned = ir_add_block(unit->builder);
        LLVMBuildCondBr(unit->builder, build_restore(unit, cloner->splitter->is_running), running, returned);
        LLVMPositionBuilderAtEnd(unit->builder, returned);
        LLVMBuildRetVoid(unit->builder);
        LLVMPositionBuilderAtEnd(unit->builder, running);
    }
    for (unsigned i = 0; i < cloner->start->live.count; i++) {
        const struct crossing *crossing = cloner->start->live.items[i];
        LLVMValueRef value =
            crossing->storage ? build_restore(unit, crossing->storage) : build_clone(cloner, crossing->value);
        LLVMSetCurrentDebugLocation2(unit->builder, NULL); /* the line that computed it does not run again */
        if (!crossing->storage)
            LLVMInstructionSetDebugLoc(value, NULL);
        LLVMValueRef variable = ir_build_variable(unit->builder, LLVMTypeOf(value));
        LLVMBuildStore(unit->builder, value, variable);
        map_put(&cloner->variables, crossing->value, variable);
    }
}

/* `next` is NULL where the kernel returns. */
static void build_exit(struct cloner *cloner, const struct start *next)
{
    struct unit *unit = cloner->splitter->unit;
    struct region *region = cloner->start->region;
    for (unsigned i = 0; next && i < next->live.count; i++) {
        const struct crossing *crossing = next->live.items[i];
        if (crossing->storage && map_get(&cloner->blocks, LLVMGetInstructionParent(crossing->value)))
            build_save(unit, region, crossing->storage, current_value(cloner, crossing->value));
    }
    if (cloner->splitter->is_running && (!next || region->index == 0))
        build_save(unit, region, cloner->splitter->is_running, ir_bool(unit->context, next != NULL));
    if (next) {
        build_save(unit, region, unit->plan->next_region,
                   ir_integer(unit->plan->next_region->type, next->region->index));
        list_push(&region->successors, next->region);
    }
    region->returns |= !next;
    LLVMBuildRetVoid(unit->builder);
}

static const struct start *start_after(const struct splitter *splitter, const struct node *node)
{
    return node->successor_count == 1 ? map_get(&splitter->crossings.starts, node_target(node, 0)->block)
                                      : NULL;
}

/* Lists the region's nodes so that each comes after those that dominate it in the region. */
static void collect_nodes(struct cloner *cloner)
{
    list_push(&cloner->nodes, cloner->start->node);
    map_put(&cloner->blocks, cloner->start->node->block, ir_add_block(cloner->splitter->unit->builder));
    for (unsigned i = 0; i < cloner->nodes.count; i++) {
        const struct node *node = cloner->nodes.items[i];
        for (unsigned k = 0; !start_after(cloner->splitter, node) && k < node->successor_count; k++) {
            struct node *successor = node_target(node, k);
            if (!map_get(&cloner->blocks, successor->block)) {
                map_put(&cloner->blocks, successor->block, ir_add_block(cloner->splitter->unit->builder));
                list_push(&cloner->nodes, successor);
            }
        }
    }
}

static void define(struct cloner *cloner, LLVMValueRef original, LLVMValueRef clone)
{
    LLVMValueRef variable = map_get(&cloner->variables, original);
    map_put(&cloner->values, original, clone);
    if (variable)
        LLVMBuildStore(cloner->splitter->unit->builder, clone, variable);
}

static void clone_terminator(struct cloner *cloner, const struct node *node)
{
    const struct start *next = start_after(cloner->splitter, node);
    if (next || !node->successor_count) {
        build_exit(cloner, next);
        return;
    }
    LLVMValueRef branch = build_clone(cloner, LLVMGetBasicBlockTerminator(node->block));
    for (unsigned k = 0; k < node->successor_count; k++)
        LLVMSetSuccessor(branch, k, map_get(&cloner->blocks, node_target(node, k)->block));
}

static void clone_block(struct cloner *cloner, const struct node *node)
{
    LLVMBuilderRef builder = cloner->splitter->unit->builder;
    LLVMPositionBuilderAtEnd(builder, map_get(&cloner->blocks, node->block));
    FOR_EACH_PHI(phi, node->block)
        map_put(&cloner->values, phi, LLVMBuildPhi(builder, LLVMTypeOf(phi), ""));
    FOR_EACH_INSTRUCTION(instruction, node->block)
        if (!LLVMIsATerminatorInst(instruction))
            define(cloner, instruction,
                   LLVMIsAPHINode(instruction) ? map_get(&cloner->values, instruction)
                                               : build_clone(cloner, instruction));
    clone_terminator(cloner, node);
}

static void connect_phis(struct cloner *cloner, const struct node *node)
{
    FOR_EACH_PHI(phi, node->block) {
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMBasicBlockRef from = map_get(&cloner->blocks, LLVMGetIncomingBlock(phi, i));
            if (!from)
                continue;
            LLVMPositionBuilderBefore(cloner->splitter->unit->builder, LLVMGetBasicBlockTerminator(from));
            LLVMValueRef value = current_value(cloner, LLVMGetIncomingValue(phi, i));
            LLVMAddIncoming(map_get(&cloner->values, phi), &value, &from, 1);
        }
    }
}

static bool has_start_on_each_trip(const struct splitter *splitter, const struct loop *loop)
{
    for (const struct node *node = loop->latch; loop_contains(loop, node); node = node->dominator)
        if (map_get(&splitter->crossings.starts, node->block))
            return true;
    return false;
}

/* For an edge after which nothing reads the phis. */
static void add_unused_edge(LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    FOR_EACH_PHI(phi, to)
        LLVMAddIncoming(phi, &(LLVMValueRef){LLVMGetPoison(LLVMTypeOf(phi))}, &from, 1);
}

/* A region that starts inside a loop would make a loop with another header of it, and so bring other lanes
 * together at a sub-group function. It enters by the headers instead. */
static void keep_loops(struct cloner *cloner, LLVMValueRef way_in)
{
    struct unit *unit = cloner->splitter->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMPositionBuilderBefore(builder, way_in);
    LLVMValueRef is_starting = ir_build_variable(builder, LLVMInt1TypeInContext(unit->context));
    LLVMBuildStore(builder, ir_bool(unit->context, true), is_starting);
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetSuccessor(way_in, 0)));
    LLVMBuildStore(builder, ir_bool(unit->context, false), is_starting);

    for (const struct loop *loop = cloner->start->node->loop; loop; loop = loop->parent) {
        LLVMBasicBlockRef header = map_get(&cloner->blocks, loop->header->block);
        if (!header || has_start_on_each_trip(cloner->splitter, loop))
            continue;
        LLVMBasicBlockRef rest = ir_open_before(builder, ir_first_after_phis(header));
        LLVMValueRef condition = build_pinned_condition(unit, ir_read_variable(builder, is_starting));
        LLVMBuildCondBr(builder, condition, LLVMGetSuccessor(way_in, 0), rest);
        add_unused_edge(header, LLVMGetSuccessor(way_in, 0));
        LLVMSetSuccessor(way_in, 0, header);
    }
    add_unused_edge(LLVMGetInstructionParent(way_in), LLVMGetSuccessor(way_in, 0));
}

static bool build_region(struct splitter *splitter, const struct start *start)
{
    struct unit *unit = splitter->unit;
    struct arena *arena = unit->arena;
    struct cloner cloner = {splitter,         start,           {.arena = arena}, {.arena = arena},
                            {.arena = arena}, {.arena = arena}};
    start->region->function = LLVMAddFunction(unit->module, "region", LLVMGlobalGetValueType(unit->kernel));
    LLVMPositionBuilderAtEnd(unit->builder,
                             LLVMAppendBasicBlockInContext(unit->context, start->region->function, ""));
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    build_prologue(&cloner);
    collect_nodes(&cloner);
    LLVMValueRef way_in = LLVMBuildBr(unit->builder, map_get(&cloner.blocks, start->node->block));
    for (unsigned i = 0; i < cloner.nodes.count; i++)
        clone_block(&cloner, cloner.nodes.items[i]);
    for (unsigned i = 0; i < cloner.nodes.count; i++)
        connect_phis(&cloner, cloner.nodes.items[i]);
    if (unit->plan->synchronization.crosses_lanes)
        keep_loops(&cloner, way_in);
    return unit_run_function_passes(unit, start->region->function, "mem2reg,instsimplify,simplifycfg,dce");
}

static const struct shapes *analyse_group(struct splitter *splitter)
{
    splitter->flow = flow_describe(splitter->unit, splitter->unit->kernel);
    return shapes_analyse(splitter->unit, splitter->flow, NULL);
}

bool split_regions(struct unit *unit)
{
    struct arena *arena = unit->arena;
    struct splitter splitter = {
        .unit = unit, .crossings = {{.arena = arena}, {.arena = arena}}, .starts = {.arena = arena}};
    add_start(&splitter, LLVMGetEntryBasicBlock(unit->kernel));
    if (!unit->plan->synchronization.has_barriers) {
        ((struct region *)unit->plan->regions.items[0])->function = unit->kernel;
        return true;
    }
    cut_at_barriers(&splitter);
    crossings_rebase_counters(unit, flow_describe(unit, unit->kernel), &splitter.crossings);
    const struct shapes *shapes = analyse_group(&splitter);
    if (may_skip_barriers(&splitter, shapes)) {
        splitter.is_running = plan_add_storage(unit, LLVMInt1TypeInContext(unit->context), 64, true);
    } else if (plan_allows(unit->plan, TECHNIQUE_SHARED_CODE) && !unit->plan->synchronization.has_waits) {
        /* With waits, a cut could part a work-item from one that it waits for. */
        cut_shared_code(&splitter, shapes);
        shapes = analyse_group(&splitter);
    }
    for (unsigned i = 0; i < splitter.flow->count; i++) {
        struct node *node = splitter.flow->nodes[i];
        struct start *start = node->block ? map_get(&splitter.crossings.starts, node->block) : NULL;
        if (start)
            start->node = node;
    }
    unit->plan->next_region = plan_add_storage(unit, LLVMInt32TypeInContext(unit->context), 4, false);
    crossings_find(shapes, &splitter.crossings);
    for (unsigned i = 0; i < splitter.starts.count; i++)
        if (!build_region(&splitter, splitter.starts.items[i]))
            return false;
    LLVMDeleteFunction(unit->kernel);
    unit->kernel = ((struct region *)unit->plan->regions.items[0])->function;
    return true;
}
