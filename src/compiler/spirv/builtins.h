/* Calls into the OpenCL C library. */
#pragma once
#include "compiler/spirv/reader.h"

/* Calls the overload of `name` for these arguments. `signature` adds what SPIR-V's types do not say, with
 * one letter for each argument, the last of which stands for all the rest:
 *     s, u   its integers, or those that it points to, are signed or unsigned
 *     S, U   the same, and it points to const
 *     a, b   it points to a volatile atomic that is signed or unsigned
 *     o, c   it is a memory_order or a memory_scope */
LLVMValueRef call_builtin(struct reader *reader, const char *name, const char *signature, LLVMTypeRef result,
                          const struct value *arguments, unsigned count);

/* The same, with the current instruction's result type and its operands from `first` on. */
LLVMValueRef forward_to_builtin(struct reader *reader, const char *name, const char *signature,
                                unsigned first);

/* Calls a function that is not overloaded. */
LLVMValueRef call_plain(struct reader *reader, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                        unsigned count);

/* `pointer` in the generic address space. */
struct value generic_pointer(struct reader *reader, struct value pointer);

/* The OpenCL C name of a number type or of a vector of them, such as "uint4". */
const char *number_type_name(struct reader *reader, LLVMTypeRef type, bool is_signed);

/* "_rte" and the like. */
const char *rounding_suffix(struct reader *reader, uint32_t mode);

static inline struct value number(LLVMValueRef value)
{
    return (struct value){value, NULL};
}
