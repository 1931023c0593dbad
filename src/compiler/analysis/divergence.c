/* Follows the two sides of a divergent branch until they have met. Each path carries the name of the
 * last place where it could be told from the others; a node that two names reach is a join.
 * Rosemann, Moll and Hack, "An Abstract Interpretation for SPMD Divergence on Reducible Control Flow
 * Graphs", 2021. */
#include "compiler/analysis/divergence.h"

struct search {
    struct shapes *shapes;
    struct map names; /* node -> the node that names its paths */
    unsigned open;    /* nodes reached and not yet left */
};

static void reach(struct search *search, struct node *node, struct node *name)
{
    struct node *earlier = map_get(&search->names, node);
    if (!earlier) {
        search->open++;
    } else if (earlier != name) {
        search->shapes->divergence[node->index].joins = true;
        name = node;
    }
    map_put(&search->names, node, name);
}

/* Some items go round again while others have left, so each exit is a path of its own. */
static void lose_items(struct search *search, const struct loop *loop)
{
    struct divergence *divergence = search->shapes->divergence;
    divergence[loop->end->index].loses_items = true;
    for (unsigned i = loop->header->index; i <= loop->end->index; i++)
        divergence[i].is_partial = true;
    for (unsigned i = 0; i < loop->exits.count; i++) {
        struct node *exit = loop->exits.items[i];
        divergence[exit->index].joins = true;
        reach(search, exit, exit);
    }
}

void divergence_add_branch(struct shapes *shapes, const struct node *branch)
{
    struct search search = {shapes, {.arena = shapes->unit->arena}, 0};
    shapes->divergence[branch->index].branches = true;
    for (unsigned i = 0; i < branch->successor_count; i++)
        reach(&search, branch->successors[i], branch->successors[i]);

    for (unsigned index = branch->index + 1; search.open > 1; index++) {
        struct node *node = shapes->flow->nodes[index];
        struct node *name = map_get(&search.names, node);
        if (!name)
            continue;
        search.open--;
        shapes->divergence[index].is_partial = true;
        if (!node->block && loop_contains(node->loop, branch))
            lose_items(&search, node->loop);
        for (unsigned i = 0; i < node->successor_count; i++)
            reach(&search, node->successors[i], name);
    }
}
