/* How a pass writes a check. Each call's site is the builder's debug location. */
#pragma once
#include "abi/check.h"
#include "abi/checking.h"
#include "compiler/support/emit.h"
#include "compiler/unit/unit.h"

/* Puts the builder before `instruction`, at its site. */
void check_position(struct unit *unit, LLVMValueRef instruction);

/* Calls a function of builtins/check. `result` is NULL if it has none. */
LLVMValueRef check_call(struct unit *unit, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                        unsigned count);
#define CHECK_CALL(unit, name, result, ...)                       \
    check_call(unit, name, result, (LLVMValueRef[]){__VA_ARGS__}, \
               sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(LLVMValueRef))

/* Both leave the builder in a new block, which runs just before `instruction` if `condition` holds. The
 * second expects that to be rare. */
void check_enter_if(struct unit *unit, LLVMValueRef instruction, LLVMValueRef condition);
void check_branch_if(struct unit *unit, LLVMValueRef instruction, LLVMValueRef condition);

/* `object` points to a struct check_object, and the numbers are i64. Each may be NULL. */
void check_report(struct unit *unit, enum problem problem, LLVMValueRef object, LLVMValueRef first,
                  LLVMValueRef second);

/* Both of those. The builder is left before `instruction`. */
void check_report_if(struct unit *unit, LLVMValueRef instruction, LLVMValueRef condition,
                     enum problem problem, LLVMValueRef object, LLVMValueRef first, LLVMValueRef second);

/* The driver's records lie in global memory. These read a field that stays the same while a kernel runs. */
LLVMTypeRef check_record_type(const struct unit *unit);
LLVMValueRef check_read_field(struct unit *unit, LLVMValueRef record, size_t offset, LLVMTypeRef type);
LLVMValueRef check_read_worker_field(struct unit *unit, size_t offset, LLVMTypeRef type); /* worker_checks */

/* A constant in the image, as such a record. */
LLVMValueRef check_add_record(struct unit *unit, LLVMValueRef value, const char *name);

/* `digest`, with one more i64 in it. */
LLVMValueRef check_digest(struct unit *unit, LLVMValueRef digest, LLVMValueRef word);

static inline LLVMValueRef check_address(struct unit *unit, LLVMValueRef pointer)
{
    return LLVMBuildPtrToInt(unit->builder, pointer, LLVMInt64TypeInContext(unit->context), "");
}
