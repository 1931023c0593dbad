/* The arguments and in-memory files with which Clang compiles a program. */
#pragma once
#include "compiler/bridge/clang.h"
#include "compiler/program/options.h"

/* Folders that exist only in memory. The source lies beside its embedded headers, so those come first. */
#define MEMORY_ROOT "/<weft>/"
#define SOURCE_FOLDER MEMORY_ROOT "program/"

/* Fills in all of `run` but the callbacks. `declare_extensions` adds the builtins that Clang lacks. */
void prepare_clang_input(struct job *job, const struct compile_request *request,
                         const struct options *options, bool declare_extensions, struct clang_run *run);
