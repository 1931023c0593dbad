/* Shorthands for passes that write new code: constants, variables, loops and accesses. */
#pragma once
#include "compiler/support/containers.h"
#include "compiler/support/ir.h"
#include <llvm-c/Target.h>

LLVMValueRef ir_bool(LLVMContextRef context, bool value);

/* The low bits of `value`, as an integer or a vector of them. */
LLVMValueRef ir_integer(LLVMTypeRef type, uint64_t value);
LLVMValueRef ir_int32(LLVMContextRef context, uint32_t value);
LLVMValueRef ir_int64(LLVMContextRef context, uint64_t value);

/* A pure function only computes, and may be called anywhere. */
void ir_mark_pure(LLVMValueRef function);
LLVMValueRef ir_build_pure_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                                LLVMValueRef *arguments, unsigned count);

LLVMValueRef ir_build_set_variable(LLVMBuilderRef builder, LLVMValueRef initial);
LLVMValueRef ir_read_variable(LLVMBuilderRef builder, LLVMValueRef variable);
void ir_zero_undefined_operands(LLVMValueRef function);

/* What is for later stays out of the first cache. */
enum prefetch_kind { PREFETCH_TO_READ, PREFETCH_TO_WRITE, PREFETCH_FOR_LATER };
void ir_build_prefetch(LLVMBuilderRef builder, LLVMValueRef pointer, enum prefetch_kind kind);

/* A new block in the function in which `builder` stands. */
LLVMBasicBlockRef ir_add_block(LLVMBuilderRef builder);
LLVMBasicBlockRef ir_continue_in_new_block(LLVMBuilderRef builder);

/* Cuts a block before an instruction and returns the second half. The builder is left at the end of the
 * first, which has no terminator. */
LLVMBasicBlockRef ir_open_before(LLVMBuilderRef builder, LLVMValueRef instruction);

/* do { ... } while ((index += step) < end) */
struct counted_loop {
    LLVMValueRef index;
};
struct counted_loop ir_begin_loop(LLVMBuilderRef builder, LLVMValueRef start);
LLVMValueRef ir_end_loop(LLVMBuilderRef builder, const struct counted_loop *loop, LLVMValueRef step,
                         LLVMValueRef end);

LLVMValueRef ir_incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from);
LLVMValueRef ir_first_after_phis(LLVMBasicBlockRef block);

void ir_set_metadata(LLVMValueRef instruction, const char *kind, LLVMValueRef node);
LLVMValueRef ir_metadata(LLVMValueRef instruction, const char *kind);
void ir_copy_metadata(LLVMValueRef from, LLVMValueRef to, const char *kind);

/* An access is a load, a store or an atomic update. The pointer is NULL for anything else. */
LLVMValueRef ir_access_pointer(LLVMValueRef instruction);
void ir_set_access_pointer(LLVMValueRef access, LLVMValueRef pointer);
LLVMTypeRef ir_access_type(LLVMValueRef access);
/* For any instruction, copies and fills included. */
bool ir_is_volatile(LLVMValueRef instruction);

/* The bytes of an alloca. */
uint64_t ir_variable_size(LLVMTargetDataRef layout, LLVMValueRef variable);

/* Neither a vector nor an aggregate. */
bool ir_is_scalar(LLVMTypeRef type);

/* A snapshot, so that the function can be changed while it is walked. */
struct list ir_instructions(struct arena *arena, LLVMValueRef function);

/* Each of these says something of an instruction, and returns it. */
LLVMValueRef ir_bound_call(LLVMValueRef call, uint64_t end);      /* its result lies in [0, end) */
LLVMValueRef ir_mark(LLVMValueRef instruction, const char *kind); /* with empty metadata */
LLVMValueRef ir_mark_invariant(LLVMValueRef load);

unsigned ir_constant_operand(LLVMValueRef instruction, unsigned index); /* 0 if it is no constant */
