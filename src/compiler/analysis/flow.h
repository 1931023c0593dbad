/* A function's control flow as an acyclic graph, in the order in which vectorized code runs it.
 * The order is topological, and keeps together both each loop and what each block dominates. A loop
 * gains a last node, its end, to which its back edge leads. */
#pragma once
#include "compiler/support/emit.h"
#include "compiler/unit/unit.h"

enum { GUESSED_TRIPS = 16 }; /* for weighing a loop whose trips are unknown */

struct loop {
    struct node *header, *end;
    struct loop *parent;
    struct node *latch;
    unsigned trips;    /* at most; 0 if unknown or not yet counted */
    struct list exits; /* the nodes outside that it leads to */
};

struct node {
    LLVMBasicBlockRef block; /* NULL for a loop's end */
    unsigned index;
    struct loop *loop;
    /* The immediate dominator; where that lies in a loop that this node is outside of, the preheader. */
    struct node *dominator;
    struct node *successors[2];
    unsigned successor_count;
};

struct flow {
    LLVMValueRef function;
    struct node **nodes;
    unsigned count;
    struct map by_block;
    struct list loops; /* each after the loops inside it */
};

/* Gives a function the form that `flow_describe` needs: two-way branches, one return, and reducible
 * loops with one latch, whose values leave through phis. */
bool flow_prepare(struct unit *unit, LLVMValueRef function);

/* Turns each `unreachable` into a return. */
void flow_return_at_dead_ends(struct unit *unit, LLVMValueRef function);

struct flow *flow_describe(struct unit *unit, LLVMValueRef function);

void flow_count_trips(const struct flow *flow);

/* The instructions of the nodes [first, end), in order. */
struct list flow_instructions(const struct flow *flow, unsigned first, unsigned end);

struct node *flow_node_of(const struct flow *flow, LLVMValueRef instruction);

static inline bool loop_contains(const struct loop *loop, const struct node *node)
{
    return loop->header->index <= node->index && node->index <= loop->end->index;
}

static inline struct list loop_instructions(const struct flow *flow, const struct loop *loop)
{
    return flow_instructions(flow, loop->header->index, loop->end->index);
}

/* Whether `value` is an instruction of the loop. */
static inline bool loop_defines(const struct flow *flow, const struct loop *loop, LLVMValueRef value)
{
    const struct node *node = LLVMIsAInstruction(value) ? flow_node_of(flow, value) : NULL;
    return node && loop_contains(loop, node);
}

/* Misses it where `a` lies in a loop that `b` is outside of. */
static inline bool node_dominates(const struct node *a, const struct node *b)
{
    while (b->index > a->index)
        b = b->dominator;
    return a == b;
}

/* Whether each trip that goes round again has passed a node of the loop. */
static inline bool loop_always_passes(const struct loop *loop, const struct node *node)
{
    return node_dominates(node, loop->latch);
}

static inline bool loop_may_leave_from(const struct loop *loop, const struct node *node)
{
    return node->successor_count == 2 &&
           !(loop_contains(loop, node->successors[0]) && loop_contains(loop, node->successors[1]));
}

static inline bool node_is_header(const struct node *node)
{
    return node->loop && node->loop->header == node;
}

/* The block that an edge really leads to: for a back edge, the header. */
static inline struct node *node_target(const struct node *node, unsigned edge)
{
    return node->successors[edge]->block ? node->successors[edge] : node->successors[edge]->loop->header;
}
