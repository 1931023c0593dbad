/* The variables of the entry function, which the stand-ins in the regions resolve to. */
#pragma once
#include "compiler/unit/plan.h"

struct frame {
    LLVMValueRef first_group[3], extent[3], position[3];
    LLVMValueRef *storage; /* for each storage: its address */
    LLVMValueRef *shared;  /* for each shared storage: a variable with its value at the region's start */
    LLVMValueRef group_scratch;
};

/* Emits the variables at the builder, which stands in the entry function's first block. */
struct frame frame_create(struct unit *unit);

/* Inlines the regions, and replaces the stand-ins. */
void frame_resolve(struct unit *unit, const struct frame *frame);
