/* weftc builds a program as the driver would, and shows what the compiler makes of it. */
#include "facts.h"
#include "runtime/features.h"
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define EXTENSION_NAME(name, ...) #name " "
#define FEATURE_NAME(name) #name " "

static struct blob read_file(const char *path)
{
    FILE *in = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!in || !out)
        quit("%s: %s", path, strerror(errno));
    for (int byte; (byte = getc_unlocked(in)) != EOF;)
        (void)putc_unlocked(byte, out);
    if (ferror(in) || fclose(out) || fclose(in))
        quit("%s: %s", path, strerror(errno));
    return (struct blob){text, size};
}

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, extension) == 0;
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
    char *options = NULL;
    if (asprintf(&options, "%s %s", arguments->request.report ? "-g" : "", arguments->options) < 0)
        quit("out of memory");
    struct compile_request request = {
        .source = {arguments->path, input.data, input.size},
        .options = options,
        .extensions = DEVICE_EXTENSIONS(EXTENSION_NAME) DEVICE_C_FEATURES(FEATURE_NAME),
        .device_version = 310,
    };
    struct build_result result;
    enum build_status status = has_extension(arguments->path, ".ll")
                                   ? compiler->link(&(struct link_request){&input, 1, NULL}, &result)
                                   : compiler->compile(&request, &result);
    finish_step(arguments, "compile", status, result.log);
    free(result.file_list.data);
    free(options);
    free(input.data);
    return result.ir;
}

static void generate(const struct compiler_api *compiler, const struct arguments *arguments,
                     struct generate_request request, const struct kernel_info *kernel)
{
    struct launch *record = calloc(1, kernel->record_size);
    uint8_t *known_words = calloc(1, kernel->record_size);
    if (!record || !known_words)
        quit("out of memory");
    if (write_facts(&arguments->facts, request.program, kernel, record, known_words)) {
        request.record = record;
        request.known_words = known_words;
    }
    struct blob code;
    char *log = NULL;
    enum build_status status = compiler->generate(&request, &code, &log);
    finish_step(arguments, info_at(request.program, kernel->name), status, log);
    free(code.data);
    free(known_words);
    free(record);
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
    for (request.kernel = 0; request.kernel < request.program->kernel_count; request.kernel++) {
        const struct kernel_info *kernel = &kernels[request.kernel];
        if (arguments->kernel && strcmp(arguments->kernel, info_at(request.program, kernel->name)) != 0)
            continue;
        generate(compiler, arguments, request, kernel);
        found = true;
    }
    if (!found)
        quit("there is no kernel '%s'", arguments->kernel);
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
