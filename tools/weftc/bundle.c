/* Collects each variant's recipe and code, and packs them with the program's IR. */
#include "bundle.h"
#include "arguments.h"
#include "files.h"
#include "runtime/store/binary.h"
#include "runtime/variants/native.h"
#include "weft/opencl.h"
#include <stdlib.h>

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
            append(bundle, &(struct known_word){i, ((const record_word *)request->record)[i]},
                   sizeof(struct known_word));
}

void bundle_add(struct bundle *bundle, const struct generate_request *request, struct blob code)
{
    append(bundle, &(struct native_variant){request->kernel, code.size}, sizeof(struct native_variant));
    append_recipe(bundle, request);
    append(bundle, code.data, code.size);
}

void bundle_write(struct bundle *bundle, const struct generate_request *request, struct blob description,
                  const char *path)
{
    if (!bundle->variants || fclose(bundle->variants))
        quit("the program has no kernel");
    const struct native_code native = {
        request->target, description, {bundle->variant_bytes, bundle->variant_size}};
    const struct binary binary = {CL_PROGRAM_BINARY_TYPE_EXECUTABLE, request->ir, native_pack(&native)};
    struct blob bytes = binary_pack(&binary);
    if (!binary.native.data || !bytes.data)
        quit("out of memory");
    write_file(path, bytes);
    free(bytes.data);
    free(binary.native.data);
    free(bundle->variant_bytes);
}
