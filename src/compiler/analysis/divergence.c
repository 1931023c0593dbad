/* Follows the two sides of a divergent branch until they have met. Each path carries the name of the
 * last place where it could be told from the others; a node that two names reach is a join.
 * Rosemann, Moll and Hack, "An Abstract Interpretation for SPMD Divergence on Reducible Control Flow
 * Graphs", 2021. */
#include "compiler/analysis/divergence.h"

struct visit {
    const struct node *branch, *name; /* of the last search that reached the node */
    /* An earlier search, from a branch in that loop, had two paths left: one here, and one at `partner`. */
    const struct node *partner;
    const struct loop *loop;
};

struct search {
    struct shapes *shapes;
    const struct node *branch;
    unsigned open;     /* nodes reached and not yet left */
    unsigned open_sum; /* of their indices */
};

static void reach(struct search *search, const struct node *node, const struct node *name)
{
    struct visit *visit = &search->shapes->visits[node->index];
    if (visit->branch != search->branch) {
        search->open++;
        search->open_sum += node->index;
    } else if (visit->name != name) {
        search->shapes->divergence[node->index].joins = true;
        name = node;
    }
    visit->branch = search->branch;
    visit->name = name;
}

/* Some items go round again while others have left, so each exit is a path of its own. */
static void lose_items(struct search *search, const struct loop *loop)
{
    struct divergence *divergence = search->shapes->divergence;
    if (!loop_diverges(search->shapes, loop))
        for (unsigned i = loop->header->index; i <= loop->end->index; i++)
            divergence[i].is_partial = true;
    divergence[loop->end->index].loses_items = true;
    for (unsigned i = 0; i < loop->exits.count; i++) {
        struct node *exit = loop->exits.items[i];
        divergence[exit->index].joins = true;
        reach(search, exit, exit);
    }
}

/* Whether an earlier search has gone on from the same two nodes. Without this, each of a run of early returns
 * would go over all that follows it. */
static bool repeats_earlier_search(const struct search *search, unsigned index)
{
    if (search->open != 2)
        return false;
    struct visit *visits = search->shapes->visits;
    const struct node *partner = search->shapes->flow->nodes[search->open_sum - index];
    if (visits[index].partner == partner && visits[index].loop == search->branch->loop)
        return true;
    if (visits[index].name != visits[partner->index].name) {
        visits[index].partner = partner;
        visits[index].loop = search->branch->loop;
    }
    return false;
}

void divergence_add_branch(struct shapes *shapes, const struct node *branch)
{
    struct search search = {shapes, branch, 0, 0};
    if (!shapes->visits)
        shapes->visits = ARENA_NEW(shapes->unit->arena, struct visit, shapes->flow->count);
    shapes->divergence[branch->index].branches = true;
    for (unsigned i = 0; i < branch->successor_count; i++)
        reach(&search, branch->successors[i], branch->successors[i]);

    for (unsigned index = branch->index + 1; search.open > 1; index++) {
        const struct node *node = shapes->flow->nodes[index];
        if (shapes->visits[index].branch != branch)
            continue;
        if (repeats_earlier_search(&search, index))
            return;
        search.open--;
        search.open_sum -= index;
        shapes->divergence[index].is_partial = true;
        if (!node->block && loop_contains(node->loop, branch))
            lose_items(&search, node->loop);
        for (unsigned i = 0; i < node->successor_count; i++)
            reach(&search, node->successors[i], shapes->visits[index].name);
    }
}
