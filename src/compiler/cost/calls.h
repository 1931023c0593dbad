/* The cost model's choice of the functions that stay calls. It goes by size and by loops, and needs no plan.
 */
#pragma once
#include "compiler/unit/unit.h"

/* A function that the kernel reaches. Sizes are in instructions on scalars. */
struct callee {
    LLVMValueRef function;
    struct list callees; /* one for each call that it makes */
    double own_size;
    double cleared_words; /* of its arrays, which each call must clear if it stays */
    unsigned sites;       /* its calls, with those counted twice that inlining must repeat */

    /* For the pass to fill in. */
    bool may_stay, wants_to_stay;
    double most_size; /* that it adds to a caller */

    bool stays;  /* the choice */
    double size; /* with all that is inlined into it */
};

/* The most blocks of a function that LLVM is given in one piece. */
enum { LONGEST_WHOLE_FUNCTION = 1000 };

/* Each comes after all that it calls, and the kernel last. */
struct list cost_list_callees(struct unit *unit);

/* Sets `stays`. The second choice is a tuned variant's, among the functions that the first has kept. */
void cost_choose_kept(const struct list *callees);
void cost_choose_still_kept(const struct list *callees);

/* The calls of kept functions that a tuned variant inlines, with all that they call, because loops repeat
 * them.
 */
struct list cost_choose_hot_calls(struct unit *unit, const struct list *callees);

/* Whether to try how much of a tuned kernel is left once everything is inlined and simplified. */
bool cost_may_fold(const struct list *callees);

/* Whether the result of that trial is small enough. */
bool cost_has_folded(struct unit *unit, LLVMValueRef trial);
