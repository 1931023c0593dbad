/* Decides what each of the compiler's results depends on, and keeps it in the disk cache under that. */
#include "runtime/store/compile.h"
#include "runtime/store/compiler_library.h"
#include "runtime/store/disk_cache.h"
#include "util/clock.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- The files that a program includes ---- */

static bool add_contents(struct digest *digest, const char *path, size_t size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    void *contents = malloc(size + 1);
    bool is_whole = contents && read(file, contents, size + 1) == (ssize_t)size;
    if (is_whole)
        digest_add(digest, contents, size);
    free(contents);
    close(file);
    return is_whole;
}

/* Digests what each path holds now, or that it is missing. False if that cannot be known, or if a file
 * has changed since a `read_at` that is not 0, when the compiler may have seen other contents. */
static bool digest_files(struct blob paths, uint64_t read_at, struct digest *digest)
{
    *digest = (struct digest){0};
    const char *first = paths.data;
    for (size_t at = 0; at < paths.size; at += strlen(first + at) + 1) {
        struct stat status;
        mode_t kind = stat(first + at, &status) == 0 ? status.st_mode & S_IFMT : 0;
        digest_add(digest, &kind, sizeof kind);
        if (!kind || S_ISDIR(kind))
            continue;
        if (!S_ISREG(kind) || !add_contents(digest, first + at, status.st_size))
            return false;
        if (read_at && (stat(first + at, &status) != 0 || nanoseconds_of(status.st_ctim) >= read_at))
            return false;
    }
    return true;
}

static bool files_are_unchanged(const struct container *stored)
{
    struct blob paths = stored->sections[SECTION_FILES], then = stored->sections[SECTION_FILE_CONTENTS];
    struct digest now;
    return !paths.size || (digest_files(paths, 0, &now) && then.size == sizeof now &&
                           memcmp(then.data, &now, sizeof now) == 0);
}

/* ---- Results ---- */

/* `flag` receives whether the entry has a SECTION_TYPE. */
static bool load_result(struct digest key, enum section section, struct blob *result, char **log, bool *flag)
{
    struct cache_entry entry;
    if (!cache_load(key, &entry))
        return false;
    const struct blob *sections = entry.container.sections;
    *result = files_are_unchanged(&entry.container) ? blob_copy(sections[section]) : (struct blob){0};
    if (result->data && sections[SECTION_LOG].size)
        *log = blob_copy(sections[SECTION_LOG]).data;
    if (flag)
        *flag = sections[SECTION_TYPE].size;
    free(entry.bytes);
    return result->data;
}

static struct container entry_for(enum section section, struct blob result, char *log)
{
    struct container container = {0};
    container.sections[section] = result;
    container.sections[SECTION_LOG] = (struct blob){log, log ? strlen(log) : 0};
    return container;
}

/* The arguments of any of the compiler's calls. */
struct call {
    const void *request;
    struct build_result *result;
    struct blob *output;
    char **log;
};

static enum build_status call_compile(const struct compiler_api *compiler, void *data)
{
    const struct call *call = data;
    return compiler->compile(call->request, call->result);
}

static enum build_status call_link(const struct compiler_api *compiler, void *data)
{
    const struct call *call = data;
    return compiler->link(call->request, call->result);
}

static enum build_status call_describe(const struct compiler_api *compiler, void *data)
{
    const struct call *call = data;
    return compiler->describe(*(const struct blob *)call->request, call->output, call->log);
}

static enum build_status call_list_constants(const struct compiler_api *compiler, void *data)
{
    const struct call *call = data;
    return compiler->list_constants(*(const struct blob *)call->request, call->output, call->log);
}

struct uses_request {
    struct blob ir;
    uint32_t kernel;
};

static enum build_status call_find_uses(const struct compiler_api *compiler, void *data)
{
    const struct call *call = data;
    const struct uses_request *request = call->request;
    return compiler->find_uses(request->ir, request->kernel, call->output, call->log);
}

static enum build_status call_generate(const struct compiler_api *compiler, void *data)
{
    const struct call *call = data;
    uint64_t start = clock_read(CLOCK_THREAD_CPUTIME_ID);
    enum build_status status = compiler->generate(call->request, call->output, call->log);
    if (status == BUILD_OK)
        ((struct code_info *)call->output->data)->compile_time = clock_read(CLOCK_THREAD_CPUTIME_ID) - start;
    return status;
}

static void add_named_text(struct digest *key, const struct named_text *text)
{
    digest_add_text(key, text->name);
    digest_add(key, text->text, text->size);
}

static struct digest source_key(const struct compile_request *request)
{
    struct digest key = cache_key(request->is_spirv ? "spirv" : "source");
    digest_add(&key, request->constants, request->constant_count * sizeof *request->constants);
    add_named_text(&key, &request->source);
    digest_add_text(&key, request->options);
    digest_add_text(&key, request->extensions);
    digest_add(&key, &request->device_version, sizeof request->device_version);
    digest_add(&key, &request->keeps_lines, sizeof request->keeps_lines);
    digest_add(&key, &request->keeps_names, sizeof request->keeps_names);
    digest_add(&key, &request->ignores_gpu_options, sizeof request->ignores_gpu_options);
    for (size_t i = 0; i < request->header_count; i++)
        add_named_text(&key, &request->headers[i]);
    return key;
}

enum build_status compile_source(const struct compile_request *request, struct build_result *result)
{
    struct digest key = source_key(request), contents;
    *result = (struct build_result){0};
    if (load_result(key, SECTION_IR, &result->ir, &result->log, NULL))
        return BUILD_OK;
    uint64_t start = clock_read(CLOCK_REALTIME_COARSE); /* the clock that dates files */
    enum build_status status =
        compiler_run(call_compile, &(struct call){request, .result = result}, &result->log);
    if (status == BUILD_OK && result->is_repeatable && digest_files(result->file_list, start, &contents)) {
        struct container entry = entry_for(SECTION_IR, result->ir, result->log);
        entry.sections[SECTION_FILES] = result->file_list;
        entry.sections[SECTION_FILE_CONTENTS] = (struct blob){&contents, sizeof contents};
        cache_store(key, entry);
    }
    return status;
}

enum build_status compile_link(const struct link_request *request, struct build_result *result)
{
    struct digest key = cache_key("link");
    digest_add_text(&key, request->options);
    digest_add(&key, &request->ignores_gpu_options, sizeof request->ignores_gpu_options);
    for (size_t i = 0; i < request->input_count; i++)
        digest_add(&key, request->inputs[i].data, request->inputs[i].size);
    *result = (struct build_result){0};
    if (load_result(key, SECTION_IR, &result->ir, &result->log, &result->is_library))
        return BUILD_OK;
    enum build_status status =
        compiler_run(call_link, &(struct call){request, .result = result}, &result->log);
    if (status == BUILD_OK) {
        struct container entry = entry_for(SECTION_IR, result->ir, result->log);
        entry.sections[SECTION_TYPE] = (struct blob){&result->is_library, result->is_library};
        cache_store(key, entry);
    }
    return status;
}

static enum build_status run_and_store(compiler_call *step, struct call call, struct digest key,
                                       enum section section)
{
    enum build_status status = compiler_run(step, &call, call.log);
    if (status == BUILD_OK)
        cache_store(key, entry_for(section, *call.output, *call.log));
    return status;
}

enum build_status compile_describe(struct blob ir, struct blob *info, char **log)
{
    struct digest key = cache_key("description");
    digest_add(&key, ir.data, ir.size);
    if (load_result(key, SECTION_DESCRIPTION, info, log, NULL))
        return BUILD_OK;
    return run_and_store(call_describe, (struct call){&ir, NULL, info, log}, key, SECTION_DESCRIPTION);
}

enum build_status compile_list_constants(struct blob spirv, struct blob *constants, char **log)
{
    struct digest key = cache_key("constants");
    digest_add(&key, spirv.data, spirv.size);
    if (load_result(key, SECTION_DESCRIPTION, constants, log, NULL))
        return BUILD_OK;
    return run_and_store(call_list_constants, (struct call){&spirv, NULL, constants, log}, key,
                         SECTION_DESCRIPTION);
}

enum build_status compile_find_uses(struct blob ir, struct digest identity, uint32_t kernel,
                                    struct blob *uses, char **log)
{
    struct digest key = cache_key("uses");
    digest_add(&key, &identity, sizeof identity);
    digest_add(&key, &kernel, sizeof kernel);
    if (load_result(key, SECTION_DESCRIPTION, uses, log, NULL))
        return BUILD_OK;
    return run_and_store(call_find_uses, (struct call){&(struct uses_request){ir, kernel}, NULL, uses, log},
                         key, SECTION_DESCRIPTION);
}

enum build_status compile_generate(const struct generate_request *request, struct digest identity,
                                   bool only_cached, struct blob *code, char **log)
{
    struct digest key = cache_key("code");
    digest_add(&key, &identity, sizeof identity);
    if (load_result(key, SECTION_MACHINE_CODE, code, log, NULL))
        return BUILD_OK;
    if (only_cached)
        return BUILD_FAILED;
    return run_and_store(call_generate, (struct call){request, NULL, code, log}, key, SECTION_MACHINE_CODE);
}
