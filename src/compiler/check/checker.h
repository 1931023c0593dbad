/* What the checks of a kernel in one piece share, as `unit->checker`. */
#pragma once
#include "compiler/check/provenance.h"

/* One side of a load, a store, an atomic, a copy or a fill. */
struct access {
    LLVMValueRef instruction, pointer;
    LLVMValueRef bytes; /* i64. Of a vector that is loaded, up to the last component that is used */
    unsigned alignment;
    uint32_t components; /* a bit for each that is used of such a vector; 0 for any other access */
    bool writes;
    const struct origin *origin;
    struct provenance provenance; /* if origin->is_checked */
};

static inline bool is_atomic(LLVMValueRef instruction)
{
    return !LLVMIsACallInst(instruction) && LLVMIsAtomic(instruction);
}

struct checker {
    struct list instructions;  /* the kernel's, before anything was added in one piece */
    struct list accesses;      /* in their order; a copy has its source first */
    struct map guarded;        /* from an access that may be skipped to the phi that stands for its result */
    struct unset_check *unset; /* unset.h */
};
