/* Keeps each variant's object file in a temporary folder, and has the system's linker join them. */
#include "bundle.h"
#include "arguments.h"
#include "files.h"
#include "runtime/binary.h"
#include "runtime/native.h"
#include "weft/opencl.h"
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[PATH_MAX];

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

/* From malloc. */
static char *temporary_path(unsigned number, const char *extension)
{
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        (void)snprintf(folder, sizeof folder, "%s/weftc-XXXXXX", parent && *parent ? parent : "/tmp");
        if (!mkdtemp(folder) || atexit(remove_folder))
            quit("%s: %s", folder, strerror(errno));
    }
    char *path = NULL;
    if (asprintf(&path, "%s/%u.%s", folder, number, extension) < 0)
        quit("out of memory");
    return path;
}

const char *bundle_next_symbol(const struct bundle *bundle)
{
    static char symbol[32];
    (void)snprintf(symbol, sizeof symbol, NATIVE_SYMBOL_FORMAT, bundle->count);
    return symbol;
}

static void append(struct bundle *bundle, const void *bytes, size_t size)
{
    if (!bundle->variants)
        bundle->variants = open_memstream(&bundle->variant_bytes, &bundle->variant_size);
    if (!bundle->variants || fwrite(bytes, size, 1, bundle->variants) != 1 || fflush(bundle->variants))
        quit("out of memory");
}

static void append_recipe(struct bundle *bundle, const struct generate_request *request)
{
    const struct kernel_info *kernels = info_at(request->program, request->program->kernels);
    uint32_t words = request->record ? kernels[request->kernel].record_size / sizeof(record_word) : 0;
    struct recipe recipe = {.is_tuned = request->tuned};
    for (uint32_t i = 0; i < words; i++)
        recipe.word_count += request->known_words[i] != 0;
    append(bundle, &recipe, sizeof recipe);
    for (uint32_t i = 0; i < words; i++)
        if (request->known_words[i])
            append(bundle, &(struct known_word){i, ((const record_word *)request->record)[i]}, sizeof(struct known_word));
}

void bundle_add(struct bundle *bundle, const struct generate_request *request, struct blob code)
{
    struct native_variant variant = {.kernel = request->kernel};
    memcpy(&variant.code, code.data, sizeof variant.code);
    append(bundle, &variant, sizeof variant);
    append_recipe(bundle, request);
    char *path = temporary_path(bundle->count++, "o");
    write_file(path, (struct blob){(char *)code.data + sizeof variant.code, code.size - sizeof variant.code});
    free(path);
}

static void run_linker(char **words)
{
    pid_t linker;
    int status = 0, error = posix_spawnp(&linker, words[0], NULL, NULL, words, environ);
    if (error)
        quit("cannot run '%s' to link: %s; set CC to a C compiler", words[0], strerror(error));
    if (waitpid(linker, &status, 0) != linker || status != 0)
        quit("'%s' could not link the kernels", words[0]);
}

static struct blob link_objects(unsigned count)
{
    char *compiler = getenv("CC"), *output = temporary_path(count, "so");
    char *fixed[] = {"-shared", "-o", output, "-Wl,-z,defs,-z,noexecstack,--as-needed", "-lsleef", "-lm", NULL};
    char **words = (char **)calloc(1, (1 + count) * sizeof *words + sizeof fixed);
    if (!words)
        quit("out of memory");
    words[0] = compiler && *compiler ? compiler : "cc";
    for (unsigned i = 0; i < count; i++)
        words[1 + i] = temporary_path(i, "o");
    memcpy((void *)(words + 1 + count), (const void *)fixed, sizeof fixed);
    run_linker(words);
    struct blob shared_object = read_file(output);
    for (unsigned i = 0; i < count; i++)
        free(words[1 + i]);
    free((void *)words);
    free(output);
    return shared_object;
}

void bundle_write(struct bundle *bundle, const struct generate_request *request, struct blob description,
                  const char *path)
{
    if (!bundle->count || fclose(bundle->variants))
        quit("the program has no kernel");
    const struct native_code native = {request->target, description, {bundle->variant_bytes, bundle->variant_size},
                                       link_objects(bundle->count)};
    const struct binary binary = {CL_PROGRAM_BINARY_TYPE_EXECUTABLE, request->ir, native_pack(&native)};
    struct blob bytes = binary_pack(&binary);
    if (!binary.native.data || !bytes.data)
        quit("out of memory");
    write_file(path, bytes);
    free(bytes.data);
    free(binary.native.data);
    free(native.shared_object.data);
    free(bundle->variant_bytes);
}
