/* What tiles that take turns share with lanes that do. */
#pragma once
#include "compiler/unit/plan.h"

static inline bool gives_turn(LLVMValueRef instruction)
{
    return ir_calls_prefix(instruction, CALL_GIVE_TURN);
}

/* The i32 that follows `draw` in the work-item's own pseudo-random sequence. The high bits are the best. */
LLVMValueRef build_next_draw(struct unit *unit, LLVMValueRef draw);
