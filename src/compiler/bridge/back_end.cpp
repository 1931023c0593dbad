#include "compiler/bridge/back_end.h"
#include <llvm-c/Core.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Pass.h>
#include <llvm/PassInfo.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace
{
struct FilteredPasses : legacy::PassManager {
    function_ref<bool(const char *)> is_wanted;

    void add(Pass *pass) override
    {
        const PassInfo *info = Pass::lookupPassInfo(pass->getPassID());
        if (info && !is_wanted(info->getPassArgument().str().c_str()))
            delete pass;
        else
            PassManager::add(pass);
    }
};
} // namespace

LLVMMemoryBufferRef bridge_run_back_end(LLVMTargetMachineRef machine, LLVMModuleRef module,
                                        LLVMCodeGenFileType type,
                                        bool (*is_wanted)(void *data, const char *pass), void *data)
{
    SmallString<0> output;
    raw_svector_ostream stream(output);
    auto filter = [&](const char *pass) { return is_wanted(data, pass); };
    FilteredPasses passes;
    passes.is_wanted = filter;
    auto kind = type == LLVMAssemblyFile ? CodeGenFileType::AssemblyFile : CodeGenFileType::ObjectFile;
    reinterpret_cast<TargetMachine *>(machine)->addPassesToEmitFile(passes, stream, nullptr, kind);
    passes.run(*unwrap(module));
    return LLVMCreateMemoryBufferWithMemoryRangeCopy(output.data(), output.size(), "");
}
