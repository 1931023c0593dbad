/* Compiles OpenCL C and C++ for OpenCL to portable IR. */
#include "compiler/bridge/clang.h"
#include "compiler/frontend/frontend.h"
#include "compiler/frontend/lifetimes.h"
#include "compiler/frontend/nesting.h"
#include "compiler/frontend/options.h"
#include "compiler/program/module.h"
#include "compiler/spirv/spirv.h"
#include <stdlib.h>
#include <string.h>

/* Folders that exist only in memory. The source lies beside its embedded headers, so those come first. */
#define SOURCE_FOLDER "/<program>/"
#define HEADER_FOLDER "/<builtins>/"
#define SOURCE_PATH SOURCE_FOLDER "program.cl"

__asm__(".pushsection .rodata\n"
        "clang_header: .incbin \"" CLANG_HEADER "\"\n.byte 0\n"
        "weft_header: .incbin \"" WEFT_HEADER "\"\n.byte 0\n"
        ".popsection");
__attribute__((visibility("hidden"))) extern const char clang_header[], weft_header[];

static const char *const fixed_arguments[] = {
    "-triple=spir64-unknown-unknown",
    "-O2", /* for alias information; no pass runs */
    "-discard-value-names",
    "-cl-kernel-arg-info",
    "-fno-builtin",
    "-fno-gnu-inline-asm",
    "-fno-threadsafe-statics",
    "-fno-rtti",
    "-fno-spell-checking",
    "-disable-pragma-debug-crash",
    "-ferror-limit",
    "20",
    "-fdeclare-opencl-builtins",
    "-finclude-default-header",
    "-nostdsysteminc",
    "-nobuiltininc",
    "-isystem" HEADER_FOLDER,
    "-I" SOURCE_FOLDER,
    "-fmacro-prefix-map=" SOURCE_FOLDER "=",
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=int-conversion",
    "-Wno-ignored-pragmas",
    "-Wno-invalid-source-encoding",
    "-Wno-stack-exhausted",
    "-DCL_VERSION_3_1=310",
    NULL,
};

struct compilation {
    const struct compile_request *request;
    struct build_result *result;
    struct job *job;
    struct options options;
    struct list arguments, paths;
    struct nesting *nesting;
    bool declares_extensions;
};

static void add(struct compilation *compilation, const char *argument)
{
    list_push(&compilation->arguments, (void *)argument);
}

/* Clang defines the macros of only those extensions that it knows. */
static void add_extensions(struct compilation *compilation)
{
    struct job *job = compilation->job;
    char *names = job_format(job, "%s", compilation->request->extensions);
    add(compilation, "-cl-ext=-all,+cl_clang_storage_class_specifiers");
    for (char *name = strtok_r(names, " ", &names); name; name = strtok_r(NULL, " ", &names)) {
        add(compilation, job_format(job, "-cl-ext=+%s", name));
        if (has_prefix(name, "cl_") || compilation->options.language->version >= 300)
            add(compilation, job_format(job, "-D%s=1", name));
        if (strcmp(name, "__opencl_c_images") == 0)
            add(compilation, "-D__IMAGE_SUPPORT__=1");
    }
}

static void add_arguments(struct compilation *compilation)
{
    struct job *job = compilation->job;
    const struct language *language = compilation->options.language;
    for (const char *const *argument = fixed_arguments; *argument; argument++)
        add(compilation, *argument);
    add(compilation, "-fbracket-depth");
    add(compilation, job_format(job, "%d", MAX_BRACKET_DEPTH + 1));
    add(compilation, job_format(job, "-cl-std=%s", language->standard));
    add(compilation, job_format(job, "-D__OPENCL_VERSION__=%u", compilation->request->device_version));
    if (language->is_cxx) {
        add(compilation, "-xclcpp");
    } else {
        add(compilation, "-xcl");
        add(compilation, "-fgnu89-inline"); /* or `inline` alone would define nothing */
        add(compilation, "-U__OPENCL_C_VERSION__");
        add(compilation, job_format(job, "-D__OPENCL_C_VERSION__=%u", language->version));
    }
    add_extensions(compilation);
    if (compilation->declares_extensions)
        add(compilation, "-include" HEADER_FOLDER "weft-declarations.h");
    for (unsigned i = 0; i < compilation->options.for_clang.count; i++)
        add(compilation, compilation->options.for_clang.items[i]);
    add(compilation, "-I.");
    add(compilation, SOURCE_PATH);
}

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
    if (!has_prefix(path, "/<"))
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
    return nesting_take_token(compilation->nesting, punctuation);
}

static LLVMModuleRef run_clang(struct compilation *compilation)
{
    enum { FIXED_FILES = 3 };
    struct job *job = compilation->job;
    const struct compile_request *request = compilation->request;
    struct clang_file *files = ARENA_NEW(job->arena, struct clang_file, FIXED_FILES + request->header_count);
    files[0] = (struct clang_file){SOURCE_PATH, request->source.text, request->source.size};
    files[1] = (struct clang_file){HEADER_FOLDER "opencl-c-base.h", clang_header, strlen(clang_header)};
    files[2] = (struct clang_file){HEADER_FOLDER "weft-declarations.h", weft_header, strlen(weft_header)};
    for (size_t i = 0; i < request->header_count; i++) {
        const struct named_text *header = &request->headers[i];
        const char *path = job_format(job, "%s%s", *header->name == '/' ? "" : SOURCE_FOLDER, header->name);
        files[FIXED_FILES + i] = (struct clang_file){path, header->text, header->size};
    }
    compilation->arguments = compilation->paths = (struct list){.arena = job->arena};
    compilation->nesting = ARENA_NEW(job->arena, struct nesting, 1);
    add_arguments(compilation);
    struct clang_run run = {
        .arguments = (const char **)compilation->arguments.items,
        .argument_count = compilation->arguments.count,
        .files = files,
        .file_count = FIXED_FILES + request->header_count,
        .data = compilation,
        .on_log = on_log,
        .on_path = on_path,
        .on_builtin_macro = on_builtin_macro,
        .on_token = on_token,
    };
    return bridge_run_clang(&run, job->context);
}

/* The hundreds of functions that Clang does not know are declared only for a program that misses a name.
 * Others build faster without them, and may use the names themselves. */
static LLVMModuleRef read_source(struct compilation *compilation)
{
    struct job *job = compilation->job;
    LLVMModuleRef module = run_clang(compilation);
    if (module || !job->log || !strstr(job->log, "undeclared"))
        return module;
    job_clear_log(job);
    compilation->declares_extensions = true;
    return run_clang(compilation);
}

/* Several units may include one `inline` function, and none need define it again. */
static void settle_function(LLVMValueRef function, const struct options *options)
{
    LLVMLinkage linkage = LLVMGetLinkage(function);
    bool is_inline =
        LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("inlinehint")) ||
        LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("alwaysinline"));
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
