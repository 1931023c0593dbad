#include "compiler/bridge/clang.h"
#include "compiler/bridge/casts.h"
#include "compiler/bridge/folding.h"
#include "compiler/bridge/plain_forms.h"
#include "compiler/bridge/swizzles.h"
#include <clang/AST/Attr.h>
#include <clang/AST/DeclGroup.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;
namespace vfs = llvm::vfs;

namespace
{
// Unlike a mapped file, a copy can be edited.
struct CopiedFile : vfs::File {
    std::unique_ptr<vfs::File> file;
    explicit CopiedFile(std::unique_ptr<vfs::File> real) : file(std::move(real))
    {
    }

    llvm::ErrorOr<vfs::Status> status() override
    {
        return file->status();
    }

    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const Twine &name, int64_t size, bool,
                                                                 bool) override
    {
        auto text = file->getBuffer(name, size);
        return text ? llvm::MemoryBuffer::getMemBufferCopy((*text)->getBuffer()) : std::move(text);
    }

    std::error_code close() override
    {
        return file->close();
    }
};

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
        auto file = ProxyFileSystem::openFileForRead(path);
        return file ? std::make_unique<CopiedFile>(std::move(*file)) : std::move(file);
    }
};

// A file is edited only while it is lexed, since #embed reads the same buffer.
struct TextEditor : PPCallbacks {
    const clang_run &run;
    SourceManager &sources;
    std::vector<std::pair<char *, std::string>> originals;
    TextEditor(const clang_run &editor, SourceManager &edited) : run(editor), sources(edited)
    {
    }

    void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind, FileID,
                          SourceLocation) override
    {
        if (reason == LexedFileChangeReason::EnterFile) {
            StringRef text = sources.getBufferData(file);
            originals.emplace_back(const_cast<char *>(text.data()), text);
            run.on_text(originals.back().first, text.size());
        } else {
            llvm::copy(originals.back().second, originals.back().first);
            originals.pop_back();
        }
    }
};

// Shows `run` every token. Clang has no way to stop at once that frees its memory, so after an error its
// input dries up: each file ends, no macro expands, and what has been expanded means nothing.
struct TokenWatcher : PPCallbacks {
    const clang_run &run;
    Preprocessor &preprocessor;
    unsigned parsed = 0;
    bool stopped = false;
    TokenWatcher(const clang_run &watcher, Preprocessor &watched) : run(watcher), preprocessor(watched)
    {
    }

    void stopAt(const Token &token, const char *error)
    {
        if (!error)
            return;
        DiagnosticsEngine &diagnostics = preprocessor.getDiagnostics();
        diagnostics.Report(token.getLocation(), diagnostics.getCustomDiagID(DiagnosticsEngine::Fatal, "%0"))
            << error;
        for (const auto &macro : preprocessor.macros())
            const_cast<IdentifierInfo *>(macro.first)->setHasMacroDefinition(false);
        stopped = true;
    }

    void MacroExpands(const Token &name, const MacroDefinition &macro, SourceRange,
                      const MacroArgs *) override
    {
        if (macro.getMacroInfo()->isBuiltinMacro())
            run.on_builtin_macro(run.data, name.getIdentifierInfo()->getNameStart());
        if (!stopped)
            stopAt(name, run.on_preprocessor_token(run.data));
    }

    void watch(Token &token)
    {
        bool is_parsed = std::exchange(parsed, preprocessor.getTokenCount()) != preprocessor.getTokenCount();
        const char *keyword = tok::getKeywordSpelling(token.getKind());
        if (!stopped)
            stopAt(token, is_parsed
                              ? run.on_token(run.data,
                                             keyword ? keyword : tok::getPunctuatorSpelling(token.getKind()))
                              : run.on_preprocessor_token(run.data));
        if (!stopped || (!is_parsed && token.isOneOf(tok::eof, tok::eod)))
            return;
        if (auto *file = static_cast<Lexer *>(preprocessor.getCurrentFileLexer()))
            file->seek(file->getBuffer().size(), false);
        SourceLocation at = token.getLocation();
        token.startToken();
        token.setLocation(at);
        token.setKind(is_parsed ? tok::eof : tok::unknown);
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

// Clang leaves out an `extern inline` function that its own unit does not call, or that is `noinline`.
struct InlineEmitter : ASTConsumer {
    CodeGenerator &generator;
    explicit InlineEmitter(CodeGenerator &target) : generator(target)
    {
    }

    bool HandleTopLevelDecl(DeclGroupRef group) override
    {
        for (Decl *declaration : group) {
            auto *function = dyn_cast<FunctionDecl>(declaration);
            if (function && !function->getLangOpts().CPlusPlus && function->isInlined() &&
                function->doesThisDeclarationHaveABody() && function->isExternallyVisible() &&
                !function->getASTContext().getDiagnostics().hasErrorOccurred()) {
                function->dropAttr<NoInlineAttr>();
                generator.GetAddrOfGlobal(function, false);
            }
        }
        return true;
    }
};

struct EmitModule : ASTFrontendAction {
    const clang_run &run;
    llvm::LLVMContext &context;
    CodeGenerator *generator = nullptr;
    std::unique_ptr<llvm::Module> module;
    EmitModule(const clang_run &watcher, llvm::LLVMContext &target) : run(watcher), context(target)
    {
    }

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &clang, StringRef) override
    {
        Preprocessor &preprocessor = clang.getPreprocessor();
        auto tokens = std::make_unique<TokenWatcher>(run, preprocessor);
        preprocessor.setPreprocessToken(true);
        preprocessor.setTokenWatcher(
            [watcher = tokens.get()](const Token &token) { watcher->watch(const_cast<Token &>(token)); });
        preprocessor.addPPCallbacks(std::move(tokens));
        preprocessor.addPPCallbacks(std::make_unique<TextEditor>(run, clang.getSourceManager()));
        preprocessor.addPPCallbacks(std::make_unique<ExtensionWatcher>(preprocessor));
        std::unique_ptr<CodeGenerator> code(CreateLLVMCodeGen(
            clang.getDiagnostics(), "program", clang.getVirtualFileSystemPtr(), clang.getHeaderSearchOpts(),
            clang.getPreprocessorOpts(), clang.getCodeGenOpts(), context));
        generator = code.get();
        std::vector<std::unique_ptr<ASTConsumer>> consumers;
        consumers.push_back(makePlainFormMender());
        consumers.push_back(makeSwizzleMender());
        if (clang.getCodeGenOpts().getDebugInfo() != llvm::codegenoptions::NoDebugInfo) // as for the checks
            consumers.push_back(makeCastMender());
        consumers.push_back(std::move(code));
        consumers.push_back(std::make_unique<InlineEmitter>(*generator));
        return std::make_unique<MultiplexConsumer>(std::move(consumers));
    }

    void ExecuteAction() override
    {
        // Clang crashes on a call to this that has no argument.
        getCompilerInstance()
            .getPreprocessor()
            .getIdentifierInfo("__builtin_allow_sanitize_check")
            ->clearBuiltinID();
        ASTFrontendAction::ExecuteAction();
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
    const UnfoldedPoison unfolded;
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
