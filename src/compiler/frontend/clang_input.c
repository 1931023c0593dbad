/* Says in Clang's terms what the device and the build options are. */
#include "compiler/frontend/clang_input.h"
#include "compiler/program/limits.h"
#include "compiler/program/module.h"
#include <string.h>

#define HEADER_FOLDER MEMORY_ROOT "include/"
#define SOURCE_PATH SOURCE_FOLDER "program.cl"
#define DECLARATIONS_PATH HEADER_FOLDER "weft-declarations.h"

__asm__(".pushsection .rodata\n"
        "clang_header: .incbin \"" CLANG_HEADER "\"\n.byte 0\n"
        "declarations: .incbin \"builtins/declarations.h\"\n.byte 0\n"
        "stdint_header: .incbin \"builtins/c_stdint.h\"\n.byte 0\n"
        ".popsection");
__attribute__((visibility("hidden"))) extern const char clang_header[], declarations[], stdint_header[];

/* Clang's NAN is not a constant expression. It refuses `register`, and `half` without its pragma, though
 * neither can mislead. */
static const char corrections[] = "#undef NAN\n"
                                  "#define NAN (__builtin_nanf(\"0x3fffff\"))\n"
                                  "#ifndef __cplusplus\n#define register\n#endif\n"
                                  "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";

/* Headers of C that code shared with a host includes. OpenCL C has most of their contents already. */
static const char *const c_headers[][2] = {
    {HEADER_FOLDER "float.h", ""},
    {HEADER_FOLDER "limits.h", ""},
    {HEADER_FOLDER "stdbool.h", ""},
    {HEADER_FOLDER "stddef.h", "#undef offsetof\n#define offsetof __builtin_offsetof\n"},
    {HEADER_FOLDER "stdint.h", stdint_header},
};

static const char *const fixed_arguments[] = {
    "-triple=spir64-unknown-unknown",
    "-O2", /* for alias information; no pass runs */
    "-cl-kernel-arg-info",
    "-fno-builtin",
    "-fno-strict-float-cast-overflow", /* or Clang would fold one that is out of range to poison */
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
    ("-isystem" HEADER_FOLDER),
    ("-I" SOURCE_FOLDER),
    ("-fmacro-prefix-map=" SOURCE_FOLDER "="),
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=int-conversion",
    "-Wno-error=implicit-int",
    "-Wno-error=return-mismatch",
    "-Wno-ignored-pragmas",
    "-Wno-invalid-source-encoding",
    NULL,
};

/* Features came with OpenCL C 3.0, but those of an extension exist wherever it does. */
static unsigned first_version_of(const char *name)
{
    if (has_prefix(name, "cl_") || strstr(name, "_integer_dot_product_") || strstr(name, "_kernel_clock_"))
        return 0;
    return has_prefix(name, "__opencl_c_ext_") ? 200 : 300;
}

/* Clang defines the macros of only those extensions that it knows, and knows nothing of OpenCL 3.1. */
static const char *make_base_header(struct job *job, const struct compile_request *request,
                                    const struct language *language)
{
    static const char guarded[] = "#undef %s\n#define %s 1\n";
    char *names = job_format(job, "%s", request->extensions);
    char *macros = arena_allocate(job->arena, (strlen(names) + 1) * sizeof guarded);
    char *end = macros;
    for (char *name = strtok_r(names, " ", &names); name; name = strtok_r(NULL, " ", &names))
        if (language->version >= first_version_of(name))
            end = stpcpy(end, job_format(job, guarded, name, name));
    return job_format(
        job, "#define CL_VERSION_3_1 310\n#define __OPENCL_VERSION__ %u\n%s%s%s%s%s", request->device_version,
        language->version == 310 ? "#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ 310\n" : "",
        strstr(request->extensions, "__opencl_c_images") ? "#define __IMAGE_SUPPORT__ 1\n" : "", macros,
        clang_header, corrections);
}

/* One argument for all, since Clang is slow to parse each. */
static char *enable_extensions(struct job *job, const char *extensions)
{
    static const char start[] = "-cl-ext=-all,+cl_clang_storage_class_specifiers";
    char *names = job_format(job, "%s", extensions);
    char *argument = arena_allocate(job->arena, sizeof start + 3 * strlen(names));
    char *end = stpcpy(argument, start);
    for (char *name = strtok_r(names, " ", &names); name; name = strtok_r(NULL, " ", &names))
        end = stpcpy(stpcpy(end, ",+"), name);
    return argument;
}

static struct list list_arguments(struct job *job, const struct compile_request *request,
                                  const struct options *options)
{
    struct list arguments = {.arena = job->arena};
    for (const char *const *argument = fixed_arguments; *argument; argument++)
        list_push(&arguments, (void *)*argument);
    list_push(&arguments, "-fbracket-depth");
    list_push(&arguments, job_format(job, "%d", MAX_BRACKET_DEPTH + 1));
    list_push(&arguments, job_format(job, "-cl-std=%s", options->language->standard));
    list_push(&arguments, options->language->is_cxx ? "-xclcpp" : "-xcl");
    if (!options->language->is_cxx)
        list_push(&arguments, "-fgnu89-inline"); /* or `inline` alone would define nothing */
    list_push(&arguments, enable_extensions(job, request->extensions));
    for (unsigned i = 0; i < options->for_clang.count; i++)
        list_push(&arguments, options->for_clang.items[i]);
    if (request->keeps_lines || options->is_for_debugging) {
        bool has_variables = options->is_for_debugging && options->is_unoptimized;
        list_push(&arguments,
                  has_variables ? "-debug-info-kind=standalone" : "-debug-info-kind=line-tables-only");
        list_push(&arguments, "-gembed-source");
        list_push(&arguments, "-gstrict-dwarf"); /* which names the language C: see debug/sources.c */
        list_push(&arguments, "-fdebug-info-for-profiling"); /* or a function that inlines none has no name */
    }
    if (!request->keeps_names)
        list_push(&arguments, "-discard-value-names");
    list_push(&arguments, "-I.");
    list_push(&arguments, SOURCE_PATH);
    return arguments;
}

void prepare_clang_input(struct job *job, const struct compile_request *request,
                         const struct options *options, bool declare_extensions, struct clang_run *run)
{
    enum { MAX_OWN_FILES = 3 + COUNT_OF(c_headers) };
    struct list arguments = list_arguments(job, request, options);
    struct clang_file *files =
        ARENA_NEW(job->arena, struct clang_file, MAX_OWN_FILES + request->header_count);
    const char *base = make_base_header(job, request, options->language);
    unsigned count = 0;
    files[count++] = (struct clang_file){SOURCE_PATH, request->source.text, request->source.size};
    files[count++] = (struct clang_file){HEADER_FOLDER "opencl-c-base.h", base, strlen(base)};
    for (size_t i = 0; i < COUNT_OF(c_headers); i++)
        files[count++] = (struct clang_file){c_headers[i][0], c_headers[i][1], strlen(c_headers[i][1])};
    if (declare_extensions) {
        files[count++] = (struct clang_file){DECLARATIONS_PATH, declarations, strlen(declarations)};
        list_push(&arguments, "-includeweft-declarations.h");
    }
    for (size_t i = 0; i < request->header_count; i++) {
        const struct named_text *header = &request->headers[i];
        const char *path = job_format(job, "%s%s", *header->name == '/' ? "" : SOURCE_FOLDER, header->name);
        files[count++] = (struct clang_file){path, header->text, header->size};
    }
    run->arguments = (const char **)arguments.items;
    run->argument_count = arguments.count;
    run->files = files;
    run->file_count = count;
}
