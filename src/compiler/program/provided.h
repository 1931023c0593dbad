/* What Weft can compile. The build refuses the rest, so that no launch has to. */
#pragma once
#include "compiler/support/containers.h"
#include "compiler/support/job.h"

/* Each of these gives NULL, or the start of a sentence that ends with the function's or variable's name. */

const char *why_not_defined(LLVMValueRef declaration);

/* The rest are for functions that are strict (module.h). `libraries` keeps the modules of the OpenCL C
 * library that have been read. */
const char *why_not_provided(struct job *job, struct map *libraries, LLVMValueRef declaration);
const char *why_not_compiled(LLVMValueRef instruction);
const char *why_not_placed(LLVMValueRef variable);
