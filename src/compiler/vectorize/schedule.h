/* Decides the control flow of vectorized code. A uniform branch stays a branch. At a divergent one, both
 * sides run in turn: the later is deferred, and control never passes over a deferred node.
 * Moll and Hack, "Partial Control-Flow Linearization", 2018. */
#pragma once
#include "compiler/analysis/shapes.h"

enum mask_source {
    MASK_FULL,      /* no item waits elsewhere */
    MASK_INHERITED, /* the dominator's items all come here */
    MASK_COLLECTED, /* from the edges that lead here */
};

struct step {
    enum mask_source mask;
    bool may_be_empty;       /* its body may run with no item active */
    bool is_rare;            /* the source expects no item here */
    const struct node *skip; /* if not NULL, where to go at once when no item is active */
    /* Where to go for each successor; a divergent branch has one way on, and so has a loop's end
     * once no item goes round again. NULL where the function returns. */
    const struct node *next[2];
};

/* Returns a step for each node. */
struct step *schedule_nodes(const struct shapes *shapes);
