/* SPIR-V's way into the compiler. It leads to the same IR and the same builtins as source does. */
#pragma once
#include "compiler/program/options.h"

/* NULL, with the cause in the log, if the module is invalid or needs what Weft lacks. */
LLVMModuleRef read_spirv(struct job *job, const struct compile_request *request,
                         const struct options *options);

enum build_status list_spirv_constants(struct blob spirv, struct blob *constants, char **log);
