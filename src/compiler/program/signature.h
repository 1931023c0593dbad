/* What a kernel's parameters and metadata say. */
#pragma once
#include "compiler/support/job.h"

struct described_argument {
    struct argument_info info; /* without its offset and names */
    const char *name, *type_name;
    LLVMTypeRef type; /* of a value */
    uint32_t alignment;
};

struct described_argument describe_argument(struct job *job, LLVMValueRef kernel, unsigned index);

/* Sets the sizes that the kernel requires or hints at, and returns CL_KERNEL_ATTRIBUTES. */
const char *describe_attributes(struct job *job, LLVMValueRef kernel, struct kernel_info *info);

/* Whether Clang or the SPIR-V reader made this kernel from a block. */
bool is_block_kernel(LLVMValueRef kernel);
