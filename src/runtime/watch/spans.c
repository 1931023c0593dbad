/* A treap (Seidel and Aragon, "Randomized search trees", 1996), whose priorities are hashes of the numbers.
 */
#include "runtime/watch/spans.h"
#include "util/common.h"

static uint64_t priority(const struct span *span)
{
    const uint64_t odd = 0x9e3779b97f4a7c15;
    uint64_t bits = span->number * odd;
    return (bits ^ bits >> 32) * odd;
}

/* Which child of the node leads to the span. */
static bool side_of(const struct span *node, const struct span *span)
{
    return span->start != node->start ? span->start > node->start : span->number > node->number;
}

static struct span *with_child(struct span *node, bool side, struct span *child)
{
    node->children[side] = child;
    node->reach = node->end;
    for (int i = 0; i < 2; i++)
        if (node->children[i])
            node->reach = max_u64(node->reach, node->children[i]->reach);
    return node;
}

static struct span *with_span(struct span *node, struct span *span)
{
    if (!node)
        return span;
    bool side = side_of(node, span);
    struct span *child = with_span(node->children[side], span);
    if (priority(child) <= priority(node))
        return with_child(node, side, child);
    return with_child(child, !side, with_child(node, side, child->children[!side]));
}

static struct span *joined(struct span *left, struct span *right)
{
    if (!left || !right)
        return left ?: right;
    return priority(left) > priority(right) ? with_child(left, 1, joined(left->children[1], right))
                                            : with_child(right, 0, joined(left, right->children[0]));
}

static struct span *without_span(struct span *node, const struct span *span)
{
    if (!node)
        return NULL;
    if (node == span)
        return joined(node->children[0], node->children[1]);
    bool side = side_of(node, span);
    return with_child(node, side, without_span(node->children[side], span));
}

void spans_add(struct span **root, struct span *span)
{
    *span = (struct span){span->start, span->end, span->number, .reach = span->end};
    *root = with_span(*root, span);
}

void spans_remove(struct span **root, const struct span *span)
{
    *root = without_span(*root, span);
}

struct span *spans_find(struct span *root, uintptr_t start, uintptr_t end, span_test *test, void *data)
{
    for (struct span *node = root; node && node->reach > start; node = node->children[1]) {
        struct span *found = node->children[0] ? spans_find(node->children[0], start, end, test, data) : NULL;
        if (found || node->start >= end)
            return found;
        if (node->end > start && test(node, data))
            return node;
    }
    return NULL;
}
