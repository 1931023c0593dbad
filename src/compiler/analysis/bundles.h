/* A bundle is the loads, or the stores, by which each item touches one short row of memory: the parts
 * of a float4, the fields of a struct, the steps of an unrolled loop. Done together, they are a few wide
 * accesses and a transpose rather than a gather each.
 *
 * Precondition of `bundles`, without which each has one member: its loads can move up to the first, or its
 * stores down to the last. They are in one block, with nothing between them that may touch the same memory
 * or orders it. Stores leave no gap in their row. */
#pragma once
#include "compiler/analysis/shapes.h"

enum { MAX_ROW_LENGTH = 16 };

struct bundle {
    LLVMValueRef anchor;  /* where the work is done: the first load or the last store */
    LLVMValueRef pointer; /* the row starts `offset` bytes after this */
    int64_t offset;
    unsigned element_size, length;
    LLVMValueRef members[MAX_ROW_LENGTH]; /* NULL in a gap, which only loads have */
    bool shares_index; /* it loads one element by a varying index, as several others of its block do */
};

/* A masked window costs several times a plain one. Rows that take more windows than this go lane by lane. */
static inline unsigned masked_window_limit(unsigned lanes, unsigned length)
{
    return lanes / 2 > 2 * length ? lanes / 2 : 2 * length;
}

/* Maps each load and store that has a vector form to its bundle, perhaps of one. */
struct map bundles_find(const struct shapes *shapes);

/* Whether its pointer is a uniform one and an index. */
bool bundle_has_root(const struct shapes *shapes, const struct bundle *bundle);

/* Whether lanes lie far apart while each vector's lie just after the last one's, as in a transpose. */
bool bundle_runs_across_vectors(const struct shapes *shapes, const struct bundle *bundle);
