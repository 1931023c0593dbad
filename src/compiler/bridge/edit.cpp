#include "compiler/bridge/edit.h"
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

LLVMValueRef bridge_build_intrinsic(LLVMBuilderRef builder, unsigned id, LLVMTypeRef result,
                                    LLVMValueRef *arguments, unsigned count)
{
    return wrap(unwrap(builder)->CreateIntrinsic(unwrap(result), id, ArrayRef(unwrap(arguments), count)));
}
