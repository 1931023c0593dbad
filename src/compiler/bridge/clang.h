/* Runs Clang in this process. */
#pragma once
#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

struct clang_file {
    const char *path, *text;
    size_t size;
};

struct clang_run {
    const char **arguments; /* as for clang -cc1 */
    unsigned argument_count;
    const struct clang_file *files; /* laid over the real file system; the first of a path counts */
    unsigned file_count;
    void *data;                                    /* for the callbacks */
    void (*on_log)(void *data, const char *text);  /* all diagnostics, once */
    void (*on_path)(void *data, const char *path); /* a real file is looked for */
    void (*on_builtin_macro)(void *data, const char *name);
    void (*on_text)(char *text, size_t size); /* may change a file before it is lexed */
    /* Sees each keyword and punctuator, and NULL for other tokens. A result stops the build with that error.
     */
    const char *(*on_token)(void *data, const char *spelling);
    const char *(*on_preprocessor_token)(void *data); /* the same, for one that the parser does not get */
};

/* NULL on failure. */
LLVMModuleRef bridge_run_clang(const struct clang_run *run, LLVMContextRef context);

LLVM_C_EXTERN_C_END
