/* The edits to IR that the LLVM-C API lacks. */
#pragma once
#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

LLVMValueRef bridge_build_intrinsic(LLVMBuilderRef builder, unsigned id, LLVMTypeRef result,
                                    LLVMValueRef *arguments, unsigned count);

/* For a clone that is not yet inserted, and whose operands have changed type. */
void bridge_set_type(LLVMValueRef instruction, LLVMTypeRef type);

/* Drops the flags, attributes and metadata that hold only where the instruction stood. */
void bridge_drop_facts(LLVMValueRef instruction);

/* Of a function or a call: all that is said of its parameters and its result, but for string attributes. */
void bridge_drop_parameter_attributes(LLVMValueRef function_or_call);

void bridge_move_before(LLVMValueRef instruction, LLVMValueRef position);

/* Moves `first` and what follows it to a new block, and branches there. */
LLVMBasicBlockRef bridge_split_block(LLVMValueRef first);

LLVMValueRef bridge_clone_function(LLVMValueRef function);

/* After new edges were added: moves each value that no longer dominates its uses to an alloca. */
void bridge_restore_dominance(LLVMValueRef function);

struct block_set {
    LLVMBasicBlockRef *blocks; /* the first is the only way in */
    unsigned count;
};

/* Moves each set into a new function, and calls that instead. */
void bridge_outline(LLVMValueRef function, const struct block_set *sets, unsigned count);

/* Turns an atomicrmw or cmpxchg into a plain load and store. */
void bridge_make_nonatomic(LLVMValueRef instruction);

/* What an atomicrmw stores, for scalars or vectors. */
LLVMValueRef bridge_build_atomic_result(LLVMBuilderRef builder, LLVMValueRef atomic, LLVMValueRef old,
                                        LLVMValueRef operand);

/* Marks a two-way branch as nearly always going to the successor `likely`. */
void bridge_expect_successor(LLVMValueRef branch, unsigned likely);

/* Asks LLVM's unrollers for `count` copies of the loop that `latch` closes; 0 stands for all its trips. */
void bridge_request_unrolling(LLVMValueRef latch, unsigned count);

void bridge_copy_alias_facts(LLVMValueRef from, LLVMValueRef to);

LLVM_C_EXTERN_C_END
