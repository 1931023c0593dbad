/* Recognizes spin locks and polling loops. */
#pragma once
#include "compiler/unit/plan.h"
#include "compiler/vectorize/flow.h"

/* Whether a test of `value` is a way out of the loop. */
bool loop_ends_on(const struct flow *flow, const struct loop *loop, LLVMValueRef value);

enum wait { WAIT_NONE, WAIT_POLLING, WAIT_FOR_LOCK };

/* A loop that ends on the result of an atomic operation, repeated unchanged, waits for another work-item.
 * One that retries with a new value makes progress by itself. */
enum wait wait_of(const struct flow *flow, LLVMValueRef instruction);

/* The loops that wait. Sub-groups are promised progress, so in a kernel that knows of them, any loop counts
 * that reads an atomic and has no bound. */
struct list find_waiting_loops(const struct plan *plan, const struct flow *flow);
