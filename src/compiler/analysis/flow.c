#include "compiler/analysis/flow.h"
#include "compiler/bridge/analysis.h"

static void build_any_return(struct unit *unit, LLVMValueRef function)
{
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMBuildRet(unit->builder, ir_is_void(result) ? NULL : LLVMConstNull(result));
}

void flow_return_at_dead_ends(struct unit *unit, LLVMValueRef function)
{
    FOR_EACH_BLOCK(block, function) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        if (LLVMIsAUnreachableInst(terminator)) {
            LLVMInstructionEraseFromParent(terminator);
            LLVMPositionBuilderAtEnd(unit->builder, block);
            build_any_return(unit, function);
        }
    }
}

/* Works round LLVM 22, whose fix-irreducible leaves broken phis where a branch has two edges into one cycle.
 * Here it meets no phi. tests/passes/llvm_irreducible.ll shows when this can go. */
static bool make_reducible(struct unit *unit, LLVMValueRef function)
{
    return !bridge_is_irreducible(function) ||
           unit_run_function_passes(unit, function, "reg2mem,fix-irreducible,mem2reg");
}

/* Every way must lead to the return, or the last one in the order would seem to have all work-items. A
 * launch's constants can fold away the exit of a loop that nobody enters. Returns whether there was such a
 * loop. */
static bool open_endless_loops(struct unit *unit, LLVMValueRef function)
{
    const struct flow *flow = flow_describe(unit, function);
    bool has_opened = false;
    for (unsigned i = 0; i < flow->loops.count; i++) {
        const struct loop *loop = flow->loops.items[i];
        if (loop->exits.count)
            continue;
        LLVMBasicBlockRef rest = ir_open_before(unit->builder, ir_first_after_phis(loop->header->block));
        LLVMBasicBlockRef exit = ir_add_block(unit->builder);
        LLVMBuildCondBr(unit->builder, ir_bool(unit->context, true), rest, exit);
        LLVMPositionBuilderAtEnd(unit->builder, exit);
        build_any_return(unit, function);
        has_opened = true;
    }
    return has_opened;
}

bool flow_prepare(struct unit *unit, LLVMValueRef function)
{
    static const char normalize[] = "mergereturn,loop-simplify,lcssa";
    if (!unit_run_function_passes(unit, function, "lower-switch,unreachableblockelim"))
        return false;
    flow_return_at_dead_ends(unit, function); /* an inactive lane may pass anywhere */
    return make_reducible(unit, function) && unit_run_function_passes(unit, function, normalize) &&
           (!open_endless_loops(unit, function) || unit_run_function_passes(unit, function, normalize));
}

struct node *flow_node_of(const struct flow *flow, LLVMValueRef instruction)
{
    return map_get(&flow->by_block, LLVMGetInstructionParent(instruction));
}

/* A node with what it takes to place it. */
struct tree_node {
    struct node node;
    struct list children; /* of the dominator tree, in reverse post-order */
};

static bool loop_encloses(const struct loop *outer, const struct loop *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner == outer;
}

static struct loop *start_loop(struct flow *flow, struct arena *arena, struct node *header,
                               LLVMBasicBlockRef outer)
{
    struct loop *loop = ARENA_NEW(arena, struct loop, 1);
    struct loop *parent = outer ? ((struct node *)map_get(&flow->by_block, outer))->loop : NULL;
    *loop = (struct loop){header, ARENA_NEW(arena, struct node, 1), parent, .exits = {.arena = arena}};
    *loop->end = (struct node){.loop = loop, .dominator = header};
    return loop;
}

static struct tree_node *add_block(struct flow *flow, struct arena *arena, const struct block_facts *facts)
{
    struct tree_node *tree = ARENA_NEW(arena, struct tree_node, 1);
    struct node *node = &tree->node;
    tree->children.arena = arena;
    node->block = facts->block;
    map_put(&flow->by_block, facts->block, node);
    if (facts->header == facts->block)
        node->loop = start_loop(flow, arena, node, facts->outer_header);
    else if (facts->header)
        node->loop = ((struct node *)map_get(&flow->by_block, facts->header))->loop;
    if (facts->dominator) {
        node->dominator = map_get(&flow->by_block, facts->dominator);
        while (!loop_encloses(node->dominator->loop, node->loop))
            node->dominator = node->dominator->loop->header->dominator;
        list_push(&((struct tree_node *)node->dominator)->children, tree);
    }
    return tree;
}

/* A pre-order walk of the dominator tree, which closes a loop after all that its header dominates. */
static void place_nodes(struct flow *flow, struct arena *arena, struct tree_node *root)
{
    struct list stack = {.arena = arena};
    list_push(&stack, root);
    for (struct node *node; (node = list_pop(&stack));) {
        node->index = flow->count;
        flow->nodes[flow->count++] = node;
        if (!node->block) {
            list_push(&flow->loops, node->loop);
            continue;
        }
        if (node_is_header(node))
            list_push(&stack, node->loop->end);
        for (void *child; (child = list_pop(&((struct tree_node *)node)->children));)
            list_push(&stack, child);
    }
}

static void link_successors(struct flow *flow, struct node *node)
{
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(node->block);
    node->successor_count = LLVMGetNumSuccessors(terminator);
    for (unsigned i = 0; i < node->successor_count; i++) {
        struct node *successor = map_get(&flow->by_block, LLVMGetSuccessor(terminator, i));
        node->successors[i] = successor->index <= node->index ? successor->loop->end : successor;
        if (successor->index <= node->index)
            successor->loop->latch = node;
        for (struct loop *left = node->loop; left && !loop_contains(left, successor); left = left->parent)
            list_push(&left->exits, successor);
    }
}

struct flow *flow_describe(struct unit *unit, LLVMValueRef function)
{
    struct arena *arena = unit->arena;
    struct block_facts *facts = ARENA_NEW(arena, struct block_facts, LLVMCountBasicBlocks(function));
    unsigned blocks = bridge_describe_blocks(function, facts);
    struct flow *flow = ARENA_NEW(arena, struct flow, 1);
    *flow = (struct flow){
        function, ARENA_NEW(arena, struct node *, 2 * blocks), 0, {.arena = arena}, {.arena = arena}};

    struct tree_node *root = add_block(flow, arena, &facts[0]);
    for (unsigned i = 1; i < blocks; i++)
        add_block(flow, arena, &facts[i]);
    place_nodes(flow, arena, root);
    for (unsigned i = 0; i < flow->count; i++)
        if (flow->nodes[i]->block)
            link_successors(flow, flow->nodes[i]);
    return flow;
}

void flow_count_trips(const struct flow *flow)
{
    unsigned count = flow->loops.count;
    LLVMBasicBlockRef *headers = ARENA_NEW(flow->loops.arena, LLVMBasicBlockRef, count);
    unsigned *trips = ARENA_NEW(flow->loops.arena, unsigned, count);
    for (unsigned i = 0; i < count; i++)
        headers[i] = ((struct loop *)flow->loops.items[i])->header->block;
    if (count)
        bridge_count_trips(flow->function, headers, trips, count);
    for (unsigned i = 0; i < count; i++)
        ((struct loop *)flow->loops.items[i])->trips = trips[i];
}

struct list flow_instructions(const struct flow *flow, unsigned first, unsigned end)
{
    struct list instructions = {.arena = flow->loops.arena};
    for (unsigned i = first; i < end; i++)
        if (flow->nodes[i]->block)
            FOR_EACH_INSTRUCTION(instruction, flow->nodes[i]->block)
                list_push(&instructions, instruction);
    return instructions;
}
