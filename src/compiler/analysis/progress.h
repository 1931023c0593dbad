/* Two exits that read what others write, and that a work-item still comes to take if it runs alone. */
#pragma once
#include "compiler/analysis/flow.h"

/* The compare-exchange whose success takes the loop out at `node`, or NULL. Each attempt must expect just
 * what was last read, and the loop may write nothing else. A lock fails this: it expects to be free. */
LLVMValueRef exit_awaits_success(const struct flow *flow, const struct loop *loop, const struct node *node);

/* Whether the loop leaves at `node` once a counter, to which it only adds, passes a fixed bound. */
bool exit_counts_up(const struct unit *unit, const struct flow *flow, const struct loop *loop,
                    const struct node *node);
