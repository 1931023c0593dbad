/* Whole-module operations that the LLVM-C API lacks. */
#pragma once
#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

/* `handler` must not return. */
void bridge_on_no_memory(void (*handler)(void));

/* The size in a diagnostic about a stack frame; 0 for any other. */
uint64_t bridge_reported_frame_bytes(LLVMDiagnosticInfoRef diagnostic);

/* Reads the body of one function of a lazily loaded module, or all that are left. */
bool bridge_materialize(LLVMValueRef function);
bool bridge_materialize_all(LLVMModuleRef module);
void bridge_delete_body(LLVMValueRef function);

/* The pointer type that stands for a handle such as "spirv.Image". The C side defines it. */
LLVMTypeRef handle_type(LLVMContextRef context, const char *name, size_t length);

/* Replaces each handle type in the module's functions by its handle_type. */
void bridge_replace_handle_types(LLVMModuleRef module);

/* Moves the blocks of `from` to the end of `to`. */
void bridge_move_body(LLVMValueRef from, LLVMValueRef to);

/* Makes `function` the last of its module. */
void bridge_move_to_end(LLVMValueRef function);

void bridge_merge_into_predecessor(LLVMBasicBlockRef block);

/* Inlines `call`, and passes each call that this brought in to `visit`, first to last. */
bool bridge_inline(LLVMValueRef call, void (*visit)(void *data, LLVMValueRef call), void *data);

/* Turns the constant expressions that use `constant` into instructions. */
void bridge_expand_constant_users(LLVMValueRef constant);

/* The constant that `pointer` is a fixed number of bytes from. */
LLVMValueRef bridge_strip_offsets(LLVMModuleRef module, LLVMValueRef pointer, int64_t *offset);

/* Folds what needs the module's data layout, such as a cast between vectors. */
LLVMValueRef bridge_fold_constant(LLVMModuleRef module, LLVMValueRef constant);

/* The bits of an integer or floating-point constant. */
uint64_t bridge_constant_bits(LLVMValueRef constant);
void bridge_store_constant(LLVMValueRef constant, uint8_t *bytes, unsigned size);

/* One operand of the metadata that a function has under `name`, or NULL. */
LLVMValueRef bridge_metadata_operand(LLVMValueRef function, const char *name, unsigned index);

/* LLVMSetFastMathFlags can only add flags. */
void bridge_clear_fast_math(LLVMValueRef instruction);

/* The name of the function that a scope of debug information lies in. */
const char *bridge_function_name(LLVMMetadataRef scope);

/* For LLVMDisposeMessage. */
char *bridge_demangle(const char *name);

LLVM_C_EXTERN_C_END
