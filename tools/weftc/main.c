/* weftc builds a program as the driver would, and shows what the compiler makes of it. */
#include "bundle.h"
#include "facts.h"
#include "files.h"
#include "runtime/objects/features.h"
#include <pthread.h>
#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, extension) == 0;
}

static bool is_spirv(struct blob input)
{
    return input.size >= sizeof(uint32_t) && *(const uint32_t *)input.data == SpvMagicNumber;
}

/* Prints a step's log, and ends the process if it failed. */
static void finish_step(const struct arguments *arguments, const char *name, enum build_status status,
                        char *log)
{
    static clock_t last;
    if (log)
        (void)fputs(log, status == BUILD_OK && strcmp(name, "compile") != 0 ? stdout : stderr);
    free(log);
    if (status == BUILD_NO_MEMORY)
        quit("out of memory");
    if (status != BUILD_OK)
        exit(EXIT_FAILURE);
    if (arguments->request.trace.time)
        printf("%9.2f ms %s\n", (double)(clock() - last) * 1e3 / CLOCKS_PER_SEC, name);
    last = clock();
}

static struct blob build(const struct compiler_api *compiler, const struct arguments *arguments)
{
    struct blob input = read_file(arguments->path);
    struct compile_request request = {
        .source = {arguments->path, input.data, input.size},
        .is_spirv = is_spirv(input),
        .options = arguments->options,
        .keeps_lines = arguments->request.report || arguments->request.checks,
        .keeps_names = arguments->request.checks,
        .extensions = DEVICE_EXTENSIONS_AND_FEATURES,
        .device_version = 310,
    };
    struct build_result result;
    enum build_status status =
        has_extension(arguments->path, ".ll")
            ? compiler->link(&(struct link_request){.inputs = &input, .input_count = 1}, &result)
            : compiler->compile(&request, &result);
    finish_step(arguments, "compile", status, result.log);
    free(result.file_list.data);
    free(input.data);
    return result.ir;
}

/* `bundle` is NULL unless a binary is being written. */
static void generate(const struct arguments *arguments, struct generate_request request,
                     const struct launch_facts *facts, struct bundle *bundle)
{
    const struct kernel_info *kernel =
        (const struct kernel_info *)info_at(request.program, request.program->kernels) + request.kernel;
    struct launch *record = calloc(1, kernel->record_size);
    uint8_t *known_words = calloc(1, kernel->record_size);
    if (!record || !known_words)
        quit("out of memory");
    if (write_facts(facts, request.program, kernel, record, known_words)) {
        request.record = record;
        request.known_words = known_words;
    }
    struct blob code;
    char *log = NULL;
    enum build_status status = weft_compiler_api()->generate(&request, &code, &log);
    finish_step(arguments, info_at(request.program, kernel->name), status, log);
    if (bundle)
        bundle_add(bundle, &request, code);
    free(code.data);
    free(known_words);
    free(record);
}

/* Every kernel gets a variant for any launch and one for narrow launches, besides that for the facts. */
static void generate_for_binary(const struct arguments *arguments, struct generate_request request,
                                bool is_chosen, struct bundle *bundle)
{
    const struct launch_facts *facts = &arguments->facts;
    request.tuned = true;
    generate(arguments, request, &(struct launch_facts){0}, bundle);
    generate(arguments, request, &(struct launch_facts){.narrow = true}, bundle);
    if (is_chosen && (facts->dimensions || facts->argument_count || facts->even || facts->distinct ||
                      facts->padded || facts->streaming || facts->box_groups))
        generate(arguments, request, facts, bundle);
}

static void *run(void *data)
{
    const struct arguments *arguments = data;
    const struct compiler_api *compiler = weft_compiler_api();
    finish_step(arguments, "start", BUILD_OK, NULL);
    struct generate_request request = arguments->request;
    request.ir = build(compiler, arguments);
    struct blob info;
    char *log = NULL;
    enum build_status status = compiler->describe(request.ir, &info, &log);
    finish_step(arguments, "describe", status, log);
    request.program = info.data;
    const struct kernel_info *kernels = info_at(request.program, request.program->kernels);
    bool found = !arguments->kernel;
    struct bundle bundle = {0};
    for (request.kernel = 0; request.kernel < request.program->kernel_count; request.kernel++) {
        const struct kernel_info *kernel = &kernels[request.kernel];
        bool is_chosen =
            !arguments->kernel || strcmp(arguments->kernel, info_at(request.program, kernel->name)) == 0;
        if (arguments->output)
            generate_for_binary(arguments, request, is_chosen && !(kernel->flags & KERNEL_HIDDEN), &bundle);
        else if (is_chosen)
            generate(arguments, request, &arguments->facts, NULL);
        found |= is_chosen;
    }
    if (!found)
        quit("there is no kernel '%s'", arguments->kernel);
    if (arguments->output)
        bundle_write(&bundle, &request, info, arguments->output);
    free(info.data);
    free(request.ir.data);
    return NULL;
}

int main(int count, char **words)
{
    struct arguments arguments = parse_arguments(count, words);
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, COMPILER_STACK_BYTES) ||
        pthread_create(&thread, &attributes, run, &arguments))
        quit("out of memory");
    return pthread_join(thread, NULL);
}
