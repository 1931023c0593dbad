/* An interval tree: ranges of addresses, which may overlap. The nodes are the caller's, and NULL is empty. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

struct span {
    uintptr_t start, end;
    uint64_t number; /* of its own in the tree. It orders those that have one start */

    /* The rest is the tree's. */
    uintptr_t reach; /* the last end in this subtree */
    struct span *children[2];
};

void spans_add(struct span **root, struct span *span);

/* Does nothing if the span is not in the tree. */
void spans_remove(struct span **root, const struct span *span);

typedef bool span_test(struct span *span, void *data);

/* The first span that overlaps the range and passes the test, or NULL. */
struct span *spans_find(struct span *root, uintptr_t start, uintptr_t end, span_test *test, void *data);
