/* A value that is cheap to compute from ids and group-wide values is computed again. Of the others, one
 * that the whole group shares is kept once, and the rest are kept for each work-item. */
#include "compiler/groups/crossings.h"
#include "compiler/bridge/analysis.h"
#include "compiler/bridge/edit.h"

enum { MAX_RECOMPUTED = 48, MAX_COUNTER_STEPS = 4 };

struct finder {
    const struct shapes *shapes;
    struct crossings *crossings;
    struct list *predecessors; /* for each node */
    LLVMValueRef *visited;     /* for each node: the last value that was found live into it */
    struct map *live;          /* for each node: the set behind its start's `live` */
};

/* Counts the instructions that it takes to compute a value again, from what the group shares. */
static bool fits_budget(const struct shapes *shapes, LLVMValueRef value, unsigned *budget)
{
    if (!LLVMIsAInstruction(value))
        return true;
    bool is_pure = !LLVMIsAPHINode(value) && !bridge_reads_memory(value) && !bridge_has_side_effects(value);
    bool is_address_like = ir_is_integer(LLVMTypeOf(value)) || ir_is_pointer(LLVMTypeOf(value));
    if (is_uniform(shapes, value))
        return true;
    if (!is_pure || !is_address_like || !bridge_is_speculatable(value) || !(*budget)--)
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!fits_budget(shapes, LLVMGetOperand(value, i), budget))
            return false;
    return true;
}

/* Stand-ins, arguments, and cheap steps from them. Later passes see through these, but not through memory. */
static bool is_plain(LLVMValueRef value, unsigned depth)
{
    if (!LLVMIsAInstruction(value))
        return true;
    if (!depth || LLVMIsAPHINode(value) || bridge_reads_memory(value) || !bridge_is_speculatable(value))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!is_plain(LLVMGetOperand(value, i), depth - 1))
            return false;
    return true;
}

static bool is_recomputed(const struct shapes *shapes, LLVMValueRef value)
{
    unsigned budget = MAX_RECOMPUTED;
    if (LLVMIsAGetElementPtrInst(value) || ir_calls(value, CALL_LOCAL_MEMORY))
        return true;
    return is_uniform(shapes, value) ? is_plain(value, 8) : fits_budget(shapes, value, &budget);
}

static void mark_live(struct finder *finder, struct start *start, LLVMValueRef value)
{
    struct unit *unit = finder->shapes->unit;
    if (!LLVMIsAInstruction(value) || !map_add(&finder->live[start->node->index], value))
        return;
    struct crossing *crossing = map_get(&finder->crossings->by_value, value);
    if (!crossing) {
        crossing = ARENA_NEW(unit->arena, struct crossing, 1);
        crossing->value = value;
        if (!is_recomputed(finder->shapes, value))
            crossing->storage =
                plan_add_storage(unit, LLVMTypeOf(value), 64, !is_uniform(finder->shapes, value));
        map_put(&finder->crossings->by_value, value, crossing);
    }
    for (int i = 0; !crossing->storage && i < LLVMGetNumOperands(value); i++)
        mark_live(finder, start, LLVMGetOperand(value, i));
    list_push(&start->live, crossing);
}

/* Walks back from each use to the definition. */
static void follow_value(struct finder *finder, const struct node *definition, LLVMValueRef value)
{
    const struct flow *flow = finder->shapes->flow;
    struct list pending = {.arena = finder->shapes->unit->arena};
    FOR_EACH_USE(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAPHINode(user) && LLVMGetInstructionParent(user) != definition->block)
            list_push(&pending, flow_node_of(flow, user));
        for (unsigned i = 0; LLVMIsAPHINode(user) && i < LLVMCountIncoming(user); i++)
            if (LLVMGetIncomingValue(user, i) == value)
                list_push(&pending, map_get(&flow->by_block, LLVMGetIncomingBlock(user, i)));
    }
    for (const struct node *node; (node = list_pop(&pending));) {
        if (node == definition || finder->visited[node->index] == value)
            continue;
        finder->visited[node->index] = value;
        struct start *start = map_get(&finder->crossings->starts, node->block);
        if (start)
            mark_live(finder, start, value);
        for (unsigned i = 0; i < finder->predecessors[node->index].count; i++)
            list_push(&pending, finder->predecessors[node->index].items[i]);
    }
}

void crossings_find(const struct shapes *shapes, struct crossings *crossings)
{
    struct arena *arena = shapes->unit->arena;
    const struct flow *flow = shapes->flow;
    struct finder finder = {shapes, crossings, ARENA_NEW(arena, struct list, flow->count),
                            ARENA_NEW(arena, LLVMValueRef, flow->count),
                            ARENA_NEW(arena, struct map, flow->count)};
    for (unsigned i = 0; i < flow->count; i++)
        finder.predecessors[i].arena = finder.live[i].arena = arena;
    for (unsigned i = 0; i < flow->count; i++)
        for (unsigned k = 0; k < flow->nodes[i]->successor_count; k++)
            list_push(&finder.predecessors[node_target(flow->nodes[i], k)->index], flow->nodes[i]);
    for (unsigned i = 0; i < flow->count; i++)
        if (flow->nodes[i]->block)
            FOR_EACH_INSTRUCTION(instruction, flow->nodes[i]->block)
                follow_value(&finder, flow->nodes[i], instruction);
}

/* If `next` is `counter` plus other terms, builds the sum of `replacement` and those terms. */
static LLVMValueRef build_step(LLVMBuilderRef builder, LLVMValueRef next, LLVMValueRef counter,
                               LLVMValueRef replacement, unsigned depth)
{
    if (next == counter)
        return replacement;
    for (unsigned side = 0; depth && LLVMGetInstructionOpcode(next) == LLVMAdd && side < 2; side++) {
        LLVMValueRef sum = build_step(builder, LLVMGetOperand(next, side), counter, replacement, depth - 1);
        if (sum)
            return LLVMBuildAdd(builder, sum, LLVMGetOperand(next, 1 - side), "");
    }
    return NULL;
}

static void rebase_counter(LLVMBuilderRef builder, const struct loop *loop, LLVMValueRef counter)
{
    LLVMBasicBlockRef from[] = {loop->header->dominator->block, loop->latch->block};
    LLVMValueRef first = ir_incoming_value(counter, from[0]);
    if (!ir_is_integer(LLVMTypeOf(counter)) || LLVMIsAConstant(first))
        return;
    LLVMPositionBuilderBefore(builder, counter);
    LLVMValueRef rebased = LLVMBuildPhi(builder, LLVMTypeOf(counter), "");
    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(from[1]));
    LLVMValueRef values[] = {
        LLVMConstNull(LLVMTypeOf(counter)),
        build_step(builder, ir_incoming_value(counter, from[1]), counter, rebased, MAX_COUNTER_STEPS)};
    if (!values[1]) {
        LLVMInstructionEraseFromParent(rebased);
        return;
    }
    LLVMAddIncoming(rebased, values, from, 2);
    LLVMPositionBuilderBefore(builder, ir_first_after_phis(loop->header->block));
    ir_replace(counter, LLVMBuildAdd(builder, first, rebased, ""));
}

void crossings_rebase_counters(struct unit *unit, const struct flow *flow, const struct crossings *crossings)
{
    struct map done = {.arena = unit->arena};
    for (unsigned i = 0; i < flow->count; i++) {
        if (!flow->nodes[i]->block || !map_get(&crossings->starts, flow->nodes[i]->block))
            continue;
        for (struct loop *loop = flow->nodes[i]->loop; loop && map_add(&done, loop); loop = loop->parent)
            FOR_EACH_INSTRUCTION(instruction, loop->header->block)
                if (LLVMIsAPHINode(instruction))
                    rebase_counter(unit->builder, loop, instruction);
    }
}
