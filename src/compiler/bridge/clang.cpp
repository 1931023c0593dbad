#include "compiler/bridge/clang.h"
#include <clang/Basic/DiagnosticLex.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;
namespace vfs = llvm::vfs;

namespace
{
// The real file system, without the devices and pipes that could be read for ever.
struct WatchedFiles : vfs::ProxyFileSystem {
    const clang_run &run;
    explicit WatchedFiles(const clang_run &watcher) : ProxyFileSystem(vfs::getRealFileSystem()), run(watcher)
    {
    }

    llvm::ErrorOr<vfs::Status> status(const Twine &path) override
    {
        auto result = ProxyFileSystem::status(path);
        if (!result || !result->isDirectory())
            run.on_path(run.data, path.str().c_str());
        return result;
    }

    llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override
    {
        auto found = status(path);
        if (found && found->isOther())
            return std::make_error_code(std::errc::operation_not_supported);
        return ProxyFileSystem::openFileForRead(path);
    }
};

struct MacroWatcher : PPCallbacks {
    const clang_run &run;
    explicit MacroWatcher(const clang_run &watcher) : run(watcher)
    {
    }

    void MacroExpands(const Token &name, const MacroDefinition &macro, SourceRange,
                      const MacroArgs *) override
    {
        if (macro.getMacroInfo()->isBuiltinMacro())
            run.on_builtin_macro(run.data, name.getIdentifierInfo()->getNameStart());
    }
};

// Clang's own warning is off, since it also falls on the extensions that only the driver knows.
struct ExtensionWatcher : PPCallbacks {
    Preprocessor &preprocessor;
    explicit ExtensionWatcher(Preprocessor &watched) : preprocessor(watched)
    {
    }

    void PragmaOpenCLExtension(SourceLocation at, const IdentifierInfo *name, SourceLocation,
                               unsigned) override
    {
        if (!name->isStr("all") && !preprocessor.isMacroDefined(name))
            preprocessor.Diag(at, diag::pp_hash_warning)
                << ("the device does not offer " + name->getName()).str();
    }
};

struct EmitModule : ASTFrontendAction {
    const clang_run &run;
    llvm::LLVMContext &context;
    CodeGenerator *generator = nullptr;
    std::unique_ptr<llvm::Module> module;
    unsigned parsed = 0;
    bool stopped = false;
    EmitModule(const clang_run &watcher, llvm::LLVMContext &target) : run(watcher), context(target)
    {
    }

    void watch(Token &token, Preprocessor &preprocessor)
    {
        if (std::exchange(parsed, preprocessor.getTokenCount()) == preprocessor.getTokenCount())
            return stopped ? void() : run.on_preprocessor_token(run.data);
        DiagnosticsEngine &diagnostics = preprocessor.getDiagnostics();
        const char *error =
            stopped ? nullptr : run.on_token(run.data, tok::getPunctuatorSpelling(token.getKind()));
        if (error)
            diagnostics.Report(token.getLocation(),
                               diagnostics.getCustomDiagID(DiagnosticsEngine::Fatal, "%0"))
                << error;
        stopped |= error != nullptr;
        if (stopped) {
            token.startToken();
            token.setKind(tok::eof);
        }
    }

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &clang, StringRef) override
    {
        clang.getPreprocessor().addPPCallbacks(std::make_unique<MacroWatcher>(run));
        clang.getPreprocessor().addPPCallbacks(std::make_unique<ExtensionWatcher>(clang.getPreprocessor()));
        clang.getPreprocessor().setPreprocessToken(true);
        clang.getPreprocessor().setTokenWatcher(
            [&](const Token &token) { watch(const_cast<Token &>(token), clang.getPreprocessor()); });
        std::unique_ptr<CodeGenerator> consumer(CreateLLVMCodeGen(
            clang.getDiagnostics(), "program", clang.getVirtualFileSystemPtr(), clang.getHeaderSearchOpts(),
            clang.getPreprocessorOpts(), clang.getCodeGenOpts(), context));
        generator = consumer.get();
        return consumer;
    }

    void EndSourceFileAction() override
    {
        module = std::unique_ptr<llvm::Module>(generator->ReleaseModule());
    }
};

IntrusiveRefCntPtr<vfs::FileSystem> makeFileSystem(const clang_run &run)
{
    auto memory = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
    for (const clang_file &file : ArrayRef(run.files, run.file_count))
        memory->addFile(file.path, 0, llvm::MemoryBuffer::getMemBufferCopy({file.text, file.size}));
    auto files =
        llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(llvm::makeIntrusiveRefCnt<WatchedFiles>(run));
    files->pushOverlay(memory);
    return files;
}
} // namespace

LLVMModuleRef bridge_run_clang(const clang_run *run, LLVMContextRef context)
{
    std::string log;
    llvm::raw_string_ostream stream(log);
    DiagnosticOptions plain;
    DiagnosticsEngine early(DiagnosticIDs::create(), plain, new TextDiagnosticPrinter(stream, plain));
    CompilerInstance clang;
    EmitModule action(*run, *llvm::unwrap(context));
    bool built = CompilerInvocation::CreateFromArgs(clang.getInvocation(),
                                                    {run->arguments, run->argument_count}, early);
    if (built) {
        clang.setVirtualFileSystem(makeFileSystem(*run));
        clang.createDiagnostics(new TextDiagnosticPrinter(stream, clang.getDiagnosticOpts()));
        clang.setVerboseOutputStream(stream);
        built = clang.ExecuteAction(action);
    }
    run->on_log(run->data, log.c_str());
    return built ? llvm::wrap(action.module.release()) : nullptr;
}
