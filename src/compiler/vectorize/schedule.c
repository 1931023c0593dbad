#include "compiler/vectorize/schedule.h"
#include "compiler/bridge/analysis.h"
#include <sys/param.h>

/* Testing a mask costs about as much as this many instructions. */
enum { SKIP_COST = 6 };

/* A set of nodes, sorted by index. Sets share their tails. */
struct waiting {
    const struct node *node;
    const struct waiting *rest;
};

struct scheduler {
    const struct shapes *shapes;
    struct step *steps;
    const struct waiting **deferred; /* for each node: those that must still run after it */
    unsigned *reach; /* for each node: the furthest target of an edge from it or from what it dominates */
};

static const struct waiting *unite(struct arena *arena, const struct waiting *a, const struct waiting *b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    if (b->node->index < a->node->index)
        return unite(arena, b, a);
    const struct waiting *rest = unite(arena, a->rest, a->node == b->node ? b->rest : b);
    if (rest == a->rest)
        return a;
    struct waiting *united = ARENA_NEW(arena, struct waiting, 1);
    *united = (struct waiting){a->node, rest};
    return united;
}

static const struct waiting *with_node(struct scheduler *scheduler, const struct waiting *set,
                                       const struct node *node)
{
    struct arena *arena = scheduler->shapes->unit->arena;
    struct waiting *single = ARENA_NEW(arena, struct waiting, 1);
    single->node = node;
    return unite(arena, set, single);
}

/* Goes to the first node of the set, and defers the others. */
static const struct node *go_on(struct scheduler *scheduler, const struct waiting *set)
{
    if (!set)
        return NULL;
    const struct waiting **deferred = &scheduler->deferred[set->node->index];
    *deferred = unite(scheduler->shapes->unit->arena, *deferred, set->rest);
    for (const struct waiting *later = set->rest; later; later = later->rest)
        scheduler->steps[later->node->index].may_be_empty = true;
    return set->node;
}

/* Vector instructions obey their mask, but a scalar one must not run for nobody. */
static bool needs_an_item(const struct shapes *shapes, LLVMValueRef instruction)
{
    if (LLVMIsAPHINode(instruction) || LLVMIsATerminatorInst(instruction) ||
        bridge_is_speculatable(instruction))
        return false;
    if (LLVMIsALoadInst(instruction)) /* which may turn into loading a whole table */
        return shape_of(shapes, LLVMGetOperand(instruction, 0))->kind != SHAPE_AFFINE;
    return !LLVMIsAStoreInst(instruction) || is_uniform(shapes, LLVMGetOperand(instruction, 1));
}

static bool is_worth_skipping(const struct scheduler *scheduler, const struct node *node)
{
    const struct shapes *shapes = scheduler->shapes;
    bool branches_uniformly = node->successor_count == 2 && !shapes->divergence[node->index].branches;
    bool enters_loop = node->successor_count == 1 && node_is_header(node->successors[0]);
    if (branches_uniformly || enters_loop || scheduler->steps[node->index].is_rare)
        return true;
    unsigned cost = 0;
    FOR_EACH_INSTRUCTION(instruction, node->block) {
        if (needs_an_item(shapes, instruction))
            return true;
        if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction) || LLVMIsACallInst(instruction))
            cost += SKIP_COST / 2;
        else
            cost += !LLVMIsAPHINode(instruction) && !LLVMIsATerminatorInst(instruction);
    }
    return cost >= SKIP_COST;
}

/* `furthest` is the last target of the edges seen so far below each dominator. If that is this node,
 * every path from its dominator leads here. */
static void choose_mask(struct scheduler *scheduler, const struct node *node, unsigned *furthest)
{
    struct step *step = &scheduler->steps[node->index];
    const struct node *dominator = node->dominator;
    bool loses_items = node->loop && loop_diverges(scheduler->shapes, node->loop);
    bool reconverges = dominator && furthest[dominator->index] <= node->index;
    if (node_is_header(node) && loses_items) {
        scheduler->deferred[node->index] =
            with_node(scheduler, scheduler->deferred[node->index], node->loop->end);
        *step = (struct step){.mask = MASK_COLLECTED};
    } else if (!scheduler->deferred[node->index]) {
        step->mask = MASK_FULL;
        step->may_be_empty = false;
    } else if (reconverges) {
        step->mask = MASK_INHERITED;
        step->may_be_empty = scheduler->steps[dominator->index].may_be_empty;
    } else {
        step->mask = MASK_COLLECTED;
    }
    if (dominator)
        furthest[dominator->index] = MAX(furthest[dominator->index], scheduler->reach[node->index]);
}

static void schedule_block(struct scheduler *scheduler, const struct node *node)
{
    struct step *step = &scheduler->steps[node->index];
    const struct waiting *deferred = scheduler->deferred[node->index];
    bool diverges = scheduler->shapes->divergence[node->index].branches;
    if (step->may_be_empty && is_worth_skipping(scheduler, node)) {
        step->skip = go_on(scheduler, deferred);
        step->may_be_empty = false;
    }
    for (unsigned i = 0; i < node->successor_count; i++) {
        struct step *successor = &scheduler->steps[node->successors[i]->index];
        successor->may_be_empty |= diverges || step->may_be_empty;
        successor->is_rare |= diverges && node->successors[i]->dominator == node &&
                              bridge_is_unlikely(LLVMGetBasicBlockTerminator(node->block), i);
        if (diverges)
            deferred = with_node(scheduler, deferred, node->successors[i]);
        else
            step->next[i] = go_on(scheduler, with_node(scheduler, deferred, node->successors[i]));
    }
    if (diverges || !node->successor_count)
        step->next[0] = go_on(scheduler, deferred);
}

struct step *schedule_nodes(const struct shapes *shapes)
{
    struct arena *arena = shapes->unit->arena;
    const struct flow *flow = shapes->flow;
    struct scheduler scheduler = {shapes, ARENA_NEW(arena, struct step, flow->count),
                                  ARENA_NEW(arena, const struct waiting *, flow->count),
                                  ARENA_NEW(arena, unsigned, flow->count)};
    unsigned *furthest = ARENA_NEW(arena, unsigned, flow->count);
    for (unsigned index = flow->count; index-- > 0;) {
        const struct node *node = flow->nodes[index];
        if (node->block && !node->successor_count)
            furthest[index] = flow->count;
        for (unsigned i = 0; i < node->successor_count; i++)
            furthest[index] = MAX(furthest[index], node->successors[i]->index);
        scheduler.reach[index] = MAX(scheduler.reach[index], furthest[index]);
        if (node->dominator)
            scheduler.reach[node->dominator->index] =
                MAX(scheduler.reach[node->dominator->index], scheduler.reach[index]);
    }
    for (unsigned index = 0; index < flow->count; index++) {
        const struct node *node = flow->nodes[index];
        choose_mask(&scheduler, node, furthest);
        if (node->block)
            schedule_block(&scheduler, node);
        else if (loop_diverges(shapes, node->loop))
            scheduler.steps[index].next[0] = go_on(&scheduler, scheduler.deferred[index]);
    }
    return scheduler.steps;
}
