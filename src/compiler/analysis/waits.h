/* Finds the loops in which a work-item may wait for another: all those whose exit may depend on another's
 * write. No shape of lock is looked for. Only loops that are sure to end by themselves are told by their
 * shape, which changes nothing but their speed. */
#pragma once
#include "compiler/analysis/flow.h"

struct wait {
    LLVMValueRef read;    /* one by which another's write may end the loop; NULL if the loop does not wait */
    bool is_beyond_group; /* the writer may be in another group, or be the host */
    LLVMValueRef retry;   /* the compare-exchange that the loop repeats until it succeeds, if that is all */
};

/* Whether an instruction is there to see what others write: an atomic or volatile read of shared memory. */
bool watches_memory(const struct unit *unit, LLVMValueRef instruction);

/* Whether it writes for others to see: an atomic or volatile write to shared memory. */
bool signals(const struct unit *unit, LLVMValueRef instruction);

/* Neither atomic nor volatile. */
bool is_plain_load(LLVMValueRef value);

/* OpenCL C 1.x has no atomic load, so programs add 0. */
bool is_update_by_zero(LLVMValueRef instruction);

/* Whether it is a fence, or an atomic that is more than relaxed. */
bool orders_memory(LLVMValueRef instruction);

/* One for each of the flow's loops. */
struct wait *waits_find(struct unit *unit, const struct flow *flow);

bool is_atomic_access(LLVMValueRef instruction);
