/* Compiles OpenCL C and C++ for OpenCL to portable IR. */
#include "compiler/frontend/clang_input.h"
#include "compiler/frontend/frontend.h"
#include "compiler/frontend/lifetimes.h"
#include "compiler/frontend/nesting.h"
#include "compiler/program/module.h"
#include "compiler/program/options.h"
#include "compiler/spirv/spirv.h"
#include <stdlib.h>
#include <string.h>

struct compilation {
    const struct compile_request *request;
    struct build_result *result;
    struct job *job;
    struct options options;
    struct list paths;
    struct nesting *nesting;
};

static void on_log(void *data, const char *text)
{
    struct compilation *compilation = data;
    for (const char *folder; (folder = strstr(text, SOURCE_FOLDER)); text = folder + strlen(SOURCE_FOLDER))
        job_log(compilation->job, "%.*s", (int)(folder - text), text);
    job_log(compilation->job, "%s", text);
}

static void on_path(void *data, const char *path)
{
    struct compilation *compilation = data;
    if (!has_prefix(path, MEMORY_ROOT))
        list_push(&compilation->paths, job_format(compilation->job, "%s", path));
}

static void on_builtin_macro(void *data, const char *name)
{
    struct compilation *compilation = data;
    if (has_prefix(name, "__DATE") || has_prefix(name, "__TIME"))
        compilation->result->is_repeatable = false;
}

static const char *on_token(void *data, const char *punctuation)
{
    struct compilation *compilation = data;
    return compilation->job->is_short ? "memory ran out"
                                      : nesting_take_token(compilation->nesting, punctuation);
}

/* The preprocessor cannot be stopped halfway as the parser can. */
static void on_preprocessor_token(void *data)
{
    struct compilation *compilation = data;
    const char *error = nesting_count_token(compilation->nesting);
    if (error)
        job_abandon(error);
}

static LLVMModuleRef run_clang(struct compilation *compilation, bool declare_extensions)
{
    struct job *job = compilation->job;
    compilation->paths = (struct list){.arena = job->arena};
    compilation->nesting = ARENA_NEW(job->arena, struct nesting, 1);
    struct clang_run run = {
        .data = compilation,
        .on_log = on_log,
        .on_path = on_path,
        .on_builtin_macro = on_builtin_macro,
        .on_token = on_token,
        .on_preprocessor_token = on_preprocessor_token,
    };
    prepare_clang_input(job, compilation->request, &compilation->options, declare_extensions, &run);
    return bridge_run_clang(&run, job->context);
}

/* The hundreds of functions that Clang does not know are declared only for a program that misses a name.
 * Others build faster without them, and may use the names themselves. */
static LLVMModuleRef read_source(struct compilation *compilation)
{
    struct job *job = compilation->job;
    LLVMModuleRef module = run_clang(compilation, false);
    if (module || !job->log || !strstr(job->log, "undeclared"))
        return module;
    job_clear_log(job);
    return run_clang(compilation, true);
}

/* Several units may include one `inline` function, and none need define it again. */
static void settle_function(LLVMValueRef function, const struct options *options)
{
    LLVMLinkage linkage = LLVMGetLinkage(function);
    bool is_inline =
        LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute_kind("inlinehint")) ||
        LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute_kind("alwaysinline"));
    if (is_kernel(function) && options->is_unoptimized)
        function_set_text(function, MARK_UNOPTIMIZED, "");
    if (linkage == LLVMAvailableExternallyLinkage ||
        (linkage == LLVMExternalLinkage && is_inline && !is_kernel(function) && !LLVMIsDeclaration(function)))
        LLVMSetLinkage(function, LLVMWeakODRLinkage);
}

static struct blob join_paths(const struct list *paths)
{
    size_t size = 0;
    for (unsigned i = 0; i < paths->count; i++)
        size += strlen(paths->items[i]) + 1;
    struct blob joined = job_allocate_blob(size);
    char *end = joined.data;
    for (unsigned i = 0; i < paths->count; i++)
        end = stpcpy(end, paths->items[i]) + 1;
    return joined;
}

static enum build_status compile(struct job *job, void *data)
{
    struct compilation *compilation = data;
    compilation->job = job;
    if (!parse_compile_options(job, compilation->request->options, &compilation->options))
        return BUILD_BAD_OPTIONS;
    if (compilation->request->source.size > MAX_SOURCE_BYTES) {
        job_fail(job, "the source is longer than %d bytes", MAX_SOURCE_BYTES);
        return BUILD_FAILED;
    }
    LLVMModuleRef module = compilation->request->is_spirv
                               ? read_spirv(job, compilation->request, &compilation->options)
                               : read_source(compilation);
    if (!module)
        return BUILD_FAILED;
    make_lifetime_kernels(job, module);
    FOR_EACH_FUNCTION(function, module)
        settle_function(function, &compilation->options);
    compilation->result->file_list = join_paths(&compilation->paths);
    return module_write(job, module, compilation->result);
}

enum build_status compile_source(const struct compile_request *request, struct build_result *result)
{
    *result = (struct build_result){.is_repeatable = true};
    enum build_status status =
        job_run(compile, &(struct compilation){.request = request, .result = result}, &result->log);
    if (status != BUILD_OK) {
        free(result->file_list.data);
        *result = (struct build_result){.log = result->log};
    }
    return status;
}
