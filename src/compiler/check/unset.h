/* What the passes of the check for unset values share. The method is that of Stepanov and Serebryany,
 * "MemorySanitizer", 2015: unset values may be computed with and copied, and only their uses are findings.
 *
 * A value has two shadows, and each is computed only where a use needs it:
 *
 *   bits    Integers of the value's own layout, with a 1 for each bit that is unset.
 *   cause   An i32 for each component: 0 if all of it is set, and else the number of a variable or buffer
 *           that it came from (abi/checking.h). An aggregate has one, which need not be 0 when it is set.
 *
 * Arithmetic needs only causes, so it costs one maximum. Memory keeps only bits, and keeps them inverted,
 * so that a fresh shadow is all unset. */
#pragma once
#include "compiler/check/checker.h"

struct unset_check {
    struct unit *unit;
    struct map suspects;     /* the values that may be unset */
    struct map bits, causes; /* of those, as far as they were needed */
    struct list open_phis;   /* of struct open_phi in unset_values.c */
    struct map reads;        /* from an instruction to the access by which it reads */
    struct map shadows;      /* from an alloca to its shadow's */
    struct list anchors;     /* stand for addresses, where their accesses are not yet skipped */
    struct map answers;      /* from a CALL_CHECK_CAUSE_OF to an instruction whose operand is its result */
    struct map numbers;      /* from a variable's record to its cause */
    struct list records;     /* in the order of their causes */
    LLVMValueRef table;      /* of those */
};

/* ---- unset_values.c, unset_bits.c and unset_causes.c. Those that take a check move the builder. ---- */

LLVMTypeRef unset_bits_type(const struct unit *unit, LLVMTypeRef type);
LLVMTypeRef unset_cause_type(LLVMTypeRef type);
LLVMValueRef unset_bits_of(struct unset_check *check, LLVMValueRef value);
LLVMValueRef unset_cause_of(struct unset_check *check, LLVMValueRef value);
void unset_close_phis(struct unset_check *check);

/* The greater of two causes, with as many components as the first. */
LLVMValueRef unset_join(struct unit *unit, LLVMValueRef cause, LLVMValueRef other);
/* Bits for a value of `type`, each component of which is either wholly set or wholly unset. */
LLVMValueRef unset_spread(struct unit *unit, LLVMValueRef cause, LLVMTypeRef type);
/* `cause` in the components that have unset bits, and else 0. */
LLVMValueRef unset_blame(struct unit *unit, LLVMValueRef bits, LLVMValueRef cause);

/* ---- unset_marks.c ---- */

/* In the program as written: stands for the cause of `value` until `check-unset`. */
LLVMValueRef build_cause_of(struct unit *unit, LLVMValueRef value);

/* ---- unset_memory.c ---- */

void unset_shadow_variables(struct unset_check *check);
bool unset_has_shadow(const struct unset_check *check, const struct access *access);
LLVMValueRef unset_cause_of_object(struct unset_check *check, const struct access *access);
LLVMValueRef unset_cause_of_variable(struct unset_check *check, LLVMValueRef record);

/* Fills in the bits and the cause of what a load gives. */
void unset_follow_load(struct unset_check *check, const struct access *access);
void unset_follow_write(struct unset_check *check, const struct access *access);

/* ---- unset_uses.c ---- */

/* Just before `instruction`, where the builder is left. */
void unset_report_if(struct unset_check *check, LLVMValueRef instruction, LLVMValueRef cause,
                     enum problem problem);
