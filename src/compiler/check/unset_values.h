/* What unset_bits.c and unset_causes.c build on. */
#pragma once
#include "compiler/check/unset.h"
#include "compiler/support/emit.h"

typedef LLVMValueRef shadow_function(struct unset_check *check, LLVMValueRef value);

static inline bool is_aggregate(LLVMTypeRef type)
{
    return !ir_is_scalar(type) && !ir_is_vector(type);
}

static inline bool is_zero(LLVMValueRef value)
{
    return LLVMIsAConstant(value) && LLVMIsNull(value);
}

LLVMValueRef join_operands(struct unset_check *check, LLVMValueRef instruction);

LLVMValueRef open_phi(struct unset_check *check, LLVMValueRef phi, LLVMTypeRef type,
                      shadow_function *shadow_of);

/* The operand by which an instruction that only moves values chooses among them, or NULL. */
LLVMValueRef chooser_of(LLVMValueRef instruction);

bool only_moves(LLVMValueRef instruction);

/* The same primitive as `call`, on the unsigned type of the first argument. */
LLVMValueRef call_across_lanes(struct unit *unit, LLVMValueRef call, LLVMValueRef *arguments);

/* Moves the shadows as the instruction moves the values. */
LLVMValueRef move_shadows(struct unset_check *check, LLVMValueRef move, shadow_function *shadow_of);

LLVMValueRef build_maximum(struct unit *unit, LLVMValueRef a, LLVMValueRef b);

LLVMValueRef find_shadow(struct unset_check *check, struct map *shadows, LLVMValueRef value,
                         shadow_function *build);

unsigned operand_count(LLVMValueRef instruction);

/* Whether a component of the result may be set, though those of the operands are not. */
bool may_drop_bits(LLVMValueRef value);
