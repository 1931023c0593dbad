/* Which of a program's functions may have their subnormal results flushed to zero. */
#pragma once
#include "compiler/program/options.h"
#include <llvm-c/Types.h>

/* Holds whatever the options say. */
void keep_subnormals(LLVMValueRef function);

void mark_compiled_subnormals(LLVMModuleRef module, const struct options *options);

bool link_decides_subnormals(const struct options *options);
void mark_linked_subnormals(LLVMModuleRef module, const struct options *options);

/* Whether every function with a body allows it. */
bool may_flush_subnormals(LLVMModuleRef module);
