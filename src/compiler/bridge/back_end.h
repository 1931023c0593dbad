/* LLVM's back end, with a say in which of its passes run. */
#pragma once
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

/* `is_wanted` gets each pass's name as `llc -stop-after` takes it. */
LLVMMemoryBufferRef bridge_run_back_end(LLVMTargetMachineRef machine, LLVMModuleRef module,
                                        LLVMCodeGenFileType type,
                                        bool (*is_wanted)(void *data, const char *pass), void *data);

LLVM_C_EXTERN_C_END
