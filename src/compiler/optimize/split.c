/* Cuts a function with very many branches into pieces, which become kept functions. LLVM's time for one
 * function grows with the square of its blocks, in several passes and in the back end.
 *
 * Needs: settled meaning, and to come before the passes that tell a kept function of its arguments.
 * Precondition: a piece is entered only by its first block, and holds nothing that a kept function may not.
 * The function calls no sub-group function, so it does not matter where lanes meet. */
#include "compiler/analysis/flow.h"
#include "compiler/bridge/edit.h"
#include "compiler/cost/calls.h"
#include "compiler/optimize/passes.h"
#include "compiler/unit/kept.h"

/* In blocks. What a piece hands on varies for all that the vectorizer knows, so only the longest are cut. */
enum { LONGEST_PIECE = 200, SHORTEST_PIECE = 50 };

enum { MAX_COPIED_STEPS = 4 }; /* of an address, so that the copies stay in proportion */

struct cutter {
    const struct flow *flow;
    unsigned *edges;      /* for each node: those that lead forward to it */
    unsigned *edges_seen; /* of those, the ones from the last piece that had any */
    const struct node **seen_from;
    bool *is_taken; /* by a piece, or by what must stay */
};

static bool must_stay(const struct node *node)
{
    FOR_EACH_INSTRUCTION(instruction, node->block)
        if (kept_forbids(instruction) || LLVMIsAAllocaInst(instruction) || LLVMIsAReturnInst(instruction))
            return true;
    return false;
}

/* A loop goes into a piece as a whole. */
static unsigned end_of_unit(const struct node *node)
{
    return 1 + (node_is_header(node) ? node->loop->end->index : node->index);
}

static bool can_take(const struct cutter *cutter, const struct node *node, unsigned room)
{
    if (end_of_unit(node) - node->index > room)
        return false;
    for (unsigned i = node->index; i < end_of_unit(node); i++)
        if (cutter->is_taken[i])
            return false;
    return node->block;
}

/* Adds to `ready` each node after `end` whose edges all come from the piece that starts at `first`. */
static void follow_edges(struct cutter *cutter, const struct node *first, const struct node *node,
                         unsigned end, struct list *ready)
{
    for (unsigned k = 0; k < node->successor_count; k++) {
        unsigned next = node->successors[k]->index;
        cutter->edges_seen[next] = cutter->seen_from[next] == first ? cutter->edges_seen[next] + 1 : 1;
        cutter->seen_from[next] = first;
        if (next >= end && cutter->edges_seen[next] == cutter->edges[next])
            list_push(ready, node->successors[k]);
    }
}

/* Breadth first, so that short side ways are taken in and the piece has few exits. */
static struct list grow_piece(struct cutter *cutter, struct node *first)
{
    struct list ready = {.arena = cutter->flow->loops.arena}, blocks = ready;
    list_push(&ready, first);
    for (unsigned r = 0; r < ready.count; r++) {
        const struct node *node = ready.items[r];
        if (!can_take(cutter, node, LONGEST_PIECE - blocks.count))
            continue;
        for (unsigned i = node->index; i < end_of_unit(node); i++) {
            cutter->is_taken[i] = true;
            if (cutter->flow->nodes[i]->block)
                list_push(&blocks, cutter->flow->nodes[i]->block);
            follow_edges(cutter, first, cutter->flow->nodes[i], end_of_unit(node), &ready);
        }
    }
    return blocks;
}

static void split(struct unit *unit, const struct flow *flow)
{
    struct arena *arena = unit->arena;
    struct cutter cutter = {
        flow, ARENA_NEW(arena, unsigned, flow->count), ARENA_NEW(arena, unsigned, flow->count),
        ARENA_NEW(arena, const struct node *, flow->count), ARENA_NEW(arena, bool, flow->count)};
    for (unsigned i = 0; i < flow->count; i++) {
        cutter.is_taken[i] = i == 0 || (flow->nodes[i]->block && must_stay(flow->nodes[i]));
        for (unsigned k = 0; k < flow->nodes[i]->successor_count; k++)
            cutter.edges[flow->nodes[i]->successors[k]->index]++;
    }
    struct block_set *pieces = ARENA_NEW(arena, struct block_set, flow->count / SHORTEST_PIECE);
    unsigned count = 0;
    for (unsigned i = 0; i < flow->count; i++) {
        struct list blocks =
            node_is_header(flow->nodes[i]) ? (struct list){0} : grow_piece(&cutter, flow->nodes[i]);
        if (blocks.count >= SHORTEST_PIECE)
            pieces[count++] = (struct block_set){(LLVMBasicBlockRef *)blocks.items, blocks.count};
    }
    bridge_outline(flow->function, pieces, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef piece = LLVMGetBasicBlockParent(pieces[i].blocks[1]);
        if (piece != flow->function)
            set_kept(piece, true);
    }
}

static bool has_cross_lane(LLVMValueRef function)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (is_cross_lane(instruction))
                return true;
    return false;
}

static unsigned steps_before(LLVMValueRef address)
{
    unsigned steps = 0;
    for (; LLVMIsAGetElementPtrInst(address) && steps <= MAX_COPIED_STEPS; steps++)
        address = LLVMGetOperand(address, 0);
    return steps;
}

/* A pointer that a piece handed on would come through memory, and its object would be unknown. So each block
 * computes its own addresses. */
static void copy_addresses_to_users(struct unit *unit)
{
    struct list pending = ir_instructions(unit->arena, unit->kernel);
    for (LLVMValueRef user; (user = list_pop(&pending));)
        for (int i = 0; !LLVMIsAPHINode(user) && i < LLVMGetNumOperands(user); i++) {
            LLVMValueRef address = LLVMIsAGetElementPtrInst(LLVMGetOperand(user, i));
            if (!address || LLVMGetInstructionParent(address) == LLVMGetInstructionParent(user) ||
                steps_before(address) > MAX_COPIED_STEPS)
                continue;
            LLVMValueRef copy = LLVMInstructionClone(address);
            LLVMPositionBuilderBefore(unit->builder, user);
            LLVMInsertIntoBuilder(unit->builder, copy);
            LLVMSetOperand(user, i, copy);
            list_push(&pending, copy);
        }
}

bool split_long_function(struct unit *unit)
{
    if (LLVMCountBasicBlocks(unit->kernel) <= LONGEST_WHOLE_FUNCTION || has_fact(unit->kernel, FACT_FOLDS) ||
        !may_keep_calls(unit) || has_cross_lane(unit->kernel))
        return true;
    if (!flow_prepare(unit, unit->kernel))
        return false;
    copy_addresses_to_users(unit);
    split(unit, flow_describe(unit, unit->kernel));
    return true;
}
