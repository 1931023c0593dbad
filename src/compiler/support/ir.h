/* Shorthands over the LLVM-C API that every pass uses. */
#pragma once
#include "util/common.h"
#include <llvm-c/Core.h>

enum address_space { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL, SPACE_GENERIC };

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name that is being declared. */
#define FOR_EACH_BLOCK(block, function)                                     \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; \
         block = LLVMGetNextBasicBlock(block))

#define FOR_EACH_USE(use, value) for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))

/* The body of these may erase the current item. */
#define FOR_EACH_LINKED(item, first, next)                                                   \
    for (LLVMValueRef item = (first), item##_next; item && (item##_next = next(item), true); \
         item = item##_next)
#define FOR_EACH_INSTRUCTION(instruction, block) \
    FOR_EACH_LINKED(instruction, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define FOR_EACH_FUNCTION(function, module) \
    FOR_EACH_LINKED(function, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define FOR_EACH_GLOBAL(global, module) FOR_EACH_LINKED(global, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define FOR_EACH_PHI(phi, block)                                                 \
    for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi); \
         phi = LLVMGetNextInstruction(phi))
/* NOLINTEND(bugprone-macro-parentheses) */

bool has_prefix(const char *text, const char *prefix);
bool has_name(const char *const *names, const char *name); /* `names` ends in NULL */

const char *ir_name(LLVMValueRef value);

/* The name of the function that `value` calls directly, or "" if it is no such call. */
const char *ir_callee_name(LLVMValueRef value);
bool ir_calls(LLVMValueRef value, const char *name);
bool ir_calls_prefix(LLVMValueRef value, const char *prefix);

/* Calls `name`, declaring it from the arguments' types if need be. */
LLVMValueRef ir_build_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                           LLVMValueRef *arguments, unsigned count);

/* Calls the intrinsic `name`, such as "llvm.umin", finding its overload from the types. */
LLVMValueRef ir_build_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                                LLVMValueRef *arguments, unsigned count);

/* `pointer` plus `bytes`. */
LLVMValueRef ir_build_offset(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef bytes);

/* An alloca at the start of the function in which `builder` stands. */
LLVMValueRef ir_build_variable(LLVMBuilderRef builder, LLVMTypeRef type);

unsigned ir_attribute_kind(const char *name);
bool ir_has_attribute(LLVMValueRef function, const char *name);
void ir_add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name, uint64_t value);
void ir_replace(LLVMValueRef instruction, LLVMValueRef replacement);
LLVMValueRef ir_only_user(LLVMValueRef value); /* NULL unless it has exactly one use */
LLVMMetadataRef ir_text(LLVMContextRef context, const char *text);

unsigned ir_pointer_space(LLVMValueRef pointer);

bool ir_is_vector(LLVMTypeRef type);
bool ir_is_pointer(LLVMTypeRef type);
bool ir_is_integer(LLVMTypeRef type);
LLVMTypeRef ir_element_type(LLVMTypeRef type); /* the type itself if it is no vector */
unsigned ir_element_count(LLVMTypeRef type);   /* 1 if it is no vector */

static inline bool ir_is_void(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVoidTypeKind;
}

/* An integer of 32 to 64 bits. */
static inline bool ir_is_word(LLVMTypeRef type)
{
    return ir_is_integer(type) && LLVMGetIntTypeWidth(type) >= 32 && LLVMGetIntTypeWidth(type) <= 64;
}

/* The driver's services are all that a kernel calls through a pointer. */
static inline bool ir_calls_service(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) && !LLVMIsAFunction(LLVMGetCalledValue(instruction));
}

/* Of integers; a remainder counts. */
static inline bool ir_is_division(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem;
}
