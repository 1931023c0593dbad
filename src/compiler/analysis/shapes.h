/* Finds the shape of every value of a function, and where the items' paths part and meet again. */
#pragma once
#include "compiler/analysis/flow.h"
#include "compiler/analysis/shape.h"

struct divergence {
    bool branches;    /* items may leave this node by different edges */
    bool joins;       /* items may enter it by different edges, or after different numbers of iterations */
    bool is_partial;  /* some items may be elsewhere meanwhile */
    bool loses_items; /* of a loop's end: items may leave the loop while others go on */
};

struct shapes {
    struct unit *unit;
    const struct flow *flow;
    const struct tile *tile; /* NULL to ask what is uniform in a whole group */
    struct map by_value;
    struct divergence *divergence; /* for each node */
    struct visit *visits;          /* the same, for divergence.c alone */
};

struct shapes *shapes_analyse_callee(struct unit *unit, const struct flow *flow, const struct tile *tile,
                                     const struct shape *parameters);

/* For a function without parameters. */
static inline struct shapes *shapes_analyse(struct unit *unit, const struct flow *flow,
                                            const struct tile *tile)
{
    return shapes_analyse_callee(unit, flow, tile, NULL);
}

/* What a callee may count on: no guesses and no known bits. One more, for a mask, is varying. */
struct shape *shapes_of_arguments(const struct shapes *shapes, LLVMValueRef call);

const struct shape *shape_of(const struct shapes *shapes, LLVMValueRef value);

static inline bool is_uniform(const struct shapes *shapes, LLVMValueRef value)
{
    return shape_of(shapes, value)->kind == SHAPE_UNIFORM;
}

static inline bool loop_diverges(const struct shapes *shapes, const struct loop *loop)
{
    return shapes->divergence[loop->end->index].loses_items;
}
