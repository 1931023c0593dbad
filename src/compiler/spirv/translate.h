/* The translators of each family of instructions. Each takes the reader's current instruction, and gives
 * what it made of it, or NULL if it belongs to another family. */
#pragma once
#include "compiler/spirv/reader.h"

LLVMValueRef translate_constant(struct reader *reader);
LLVMValueRef translate_arithmetic(struct reader *reader);
LLVMValueRef translate_conversion(struct reader *reader);
LLVMValueRef translate_composite(struct reader *reader);
LLVMValueRef translate_memory(struct reader *reader);
LLVMValueRef translate_control(struct reader *reader);
LLVMValueRef translate_extended(struct reader *reader);
LLVMValueRef translate_atomic(struct reader *reader);
LLVMValueRef translate_group(struct reader *reader);
LLVMValueRef translate_image(struct reader *reader);
LLVMValueRef translate_pipe(struct reader *reader);
LLVMValueRef translate_enqueue(struct reader *reader);

/* Tries them all, and rejects an instruction that none knows. */
LLVMValueRef translate_instruction(struct reader *reader);

/* These refuse the current instruction, or a decoration of its result, if it is not supported. */
void screen_capability(struct reader *reader);
void screen_execution_mode(struct reader *reader);
bool screen_decoration(struct reader *reader); /* false if it is no decoration */
void screen_result(struct reader *reader);

/* False if the instruction declares no type. */
bool declare_type(struct reader *reader);
const struct type *constituent_type(struct reader *reader, const struct type *composite, uint64_t index);

bool is_volatile_member(struct reader *reader, const struct type *composite, uint32_t index);

LLVMValueRef copy_builtin_variable(struct reader *reader, const struct type *pointer, SpvBuiltIn variable);
void declare_variable(struct reader *reader);
void align_variable(struct reader *reader, LLVMValueRef variable); /* once all constants are known */

/* Sets `is_volatile` in their entities, once functions are declared. */
void find_volatile_pointers(struct reader *reader);

/* Makes the operation within the current OpSpecConstantOp current. */
void enter_constant_operation(struct reader *reader);

/* Whether it is an array or struct of so many scalars that it is kept in memory. */
bool is_large(LLVMTypeRef type);
void check_whole_value(struct reader *reader, LLVMTypeRef type); /* one that cannot be kept in memory */
void keep_large_values_in_memory(struct reader *reader);         /* those of the current function */

/* `position` is that of an OpFunction among the instructions. */
void declare_function(struct reader *reader, unsigned position);
unsigned define_function(struct reader *reader, unsigned position); /* gives that of its end */
LLVMValueRef function_of(struct reader *reader, uint32_t id);

/* "work_group" or "sub_group", for an execution scope. */
const char *group_at(struct reader *reader, unsigned index);

/* `name` itself, unless that would mean something to the compiler. */
const char *unreserved_name(struct reader *reader, const char *name);

/* Names a function or variable, and gives it the linkage that its decorations ask for. */
void set_linkage(struct reader *reader, uint32_t id, LLVMValueRef global);

/* Makes the kernel of the current OpEntryPoint. */
void define_kernel(struct reader *reader, const struct list *execution_modes);
