/* Compiles OpenCL C and C++ for OpenCL to portable IR. */
#include "compiler/frontend/assembly.h"
#include "compiler/frontend/clang_input.h"
#include "compiler/frontend/frontend.h"
#include "compiler/frontend/lifetimes.h"
#include "compiler/frontend/nesting.h"
#include "compiler/frontend/text.h"
#include "compiler/program/module.h"
#include "compiler/program/options.h"
#include "compiler/program/subnormals.h"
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
    bool is_past_limit;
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

static const char *note_limit(struct compilation *compilation, const char *error)
{
    compilation->is_past_limit |= error || compilation->job->is_short;
    return compilation->job->is_short ? "memory ran out" : error;
}

static const char *on_token(void *data, const char *spelling)
{
    struct compilation *compilation = data;
    return note_limit(compilation, nesting_take_token(compilation->nesting, spelling));
}

static const char *on_preprocessor_token(void *data)
{
    struct compilation *compilation = data;
    return note_limit(compilation, nesting_count_token(compilation->nesting));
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
        .on_text = blank_stray_bytes,
        .on_token = on_token,
        .on_preprocessor_token = on_preprocessor_token,
    };
    prepare_clang_input(job, compilation->request, &compilation->options, declare_extensions, &run);
    return bridge_run_clang(&run, job->context);
}

static unsigned count_errors(const char *log)
{
    unsigned count = 0;
    for (; log && (log = strstr(log, "error: ")); log++)
        count++;
    return count;
}

/* The hundreds of functions that Clang does not know are declared only for a program that does not build
 * without them. Others build faster, and may use the names themselves. If it fails either way, the attempt
 * with fewer errors is the one that its author meant. */
static LLVMModuleRef read_source(struct compilation *compilation)
{
    struct job *job = compilation->job;
    LLVMModuleRef module = run_clang(compilation, false);
    if (!module && !compilation->is_past_limit) {
        const char *first_log = job_format(job, "%s", job->log ? job->log : "");
        job_clear_log(job);
        module = run_clang(compilation, true);
        if (!module && count_errors(first_log) < count_errors(job->log)) {
            job_clear_log(job);
            job_log(job, "%s", first_log);
        }
    }
    if (!module)
        return NULL;
    avoid_reserved_names(job, module);
    return remove_empty_assembly(job, module) ? module : NULL;
}

/* Several units may include one `inline` function, and none need define it again. */
static void settle_function(LLVMValueRef function, const struct compilation *compilation)
{
    const struct options *options = &compilation->options;
    LLVMLinkage linkage = LLVMGetLinkage(function);
    bool is_inline =
        LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute_kind("inlinehint")) ||
        LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute_kind("alwaysinline"));
    if (is_kernel(function) && options->is_unoptimized)
        function_set_text(function, MARK_UNOPTIMIZED, "");
    if (is_kernel(function) && compilation->request->keeps_lines && !options->is_for_debugging)
        function_set_text(function, MARK_LINES_ONLY, "");
    if (is_kernel(function) && options->language->is_cxx && !options->needs_uniform_groups)
        function_set_text(function, "uniform-work-group-size", "false"); /* Clang takes C++ for C 1.x */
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
    if (!parse_compile_options(job, compilation->request, &compilation->options))
        return BUILD_BAD_OPTIONS;
    if (compilation->request->source.size > MAX_SOURCE_BYTES) {
        job_fail(job, "the source is longer than %d bytes", MAX_SOURCE_BYTES);
        return BUILD_FAILED;
    }
    LLVMModuleRef module = compilation->request->is_spirv
                               ? read_spirv(job, compilation->request, &compilation->options)
                               : read_source(compilation);
    warn_of_ignored_options(job, &compilation->options);
    if (!module)
        return BUILD_FAILED;
    make_lifetime_kernels(job, module);
    FOR_EACH_FUNCTION(function, module)
        settle_function(function, compilation);
    compilation->result->file_list = join_paths(&compilation->paths);
    mark_strict(module);
    mark_compiled_subnormals(module, &compilation->options);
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
