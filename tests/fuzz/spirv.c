/* Feeds the SPIR-V reader, and describes whatever it accepts. docs/languages.md says how to run it. */
#include "compiler/compiler.h"
#include <spirv/unified1/spirv.h>
#include <stdlib.h>

enum { HEADER_WORDS = 5, ID_BOUND = 3 };

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

/* Changed bytes seldom parse. So mostly this swaps one id for another, or one opcode for another. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    uint32_t *words = (uint32_t *)bytes;
    size_t count = size / sizeof *words;
    if (count <= HEADER_WORDS || rand_r(&seed) % 8 == 0)
        return LLVMFuzzerMutate(bytes, size, capacity);
    uint32_t *word = &words[HEADER_WORDS + rand_r(&seed) % (count - HEADER_WORDS)];
    if (*word >> SpvWordCountShift)
        *word = (*word & ~SpvOpCodeMask) | rand_r(&seed) % (SpvOpPtrDiff + 1);
    else
        *word = rand_r(&seed) % (words[ID_BOUND] | 1);
    return size;
}

static void describe(const struct compiler_api *compiler, struct blob ir)
{
    struct blob info;
    char *log = NULL;
    compiler->describe(ir, &info, &log);
    free(info.data);
    free(log);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const struct compiler_api *compiler = weft_compiler_api();
    struct blob constants;
    char *log = NULL;
    enum build_status status = compiler->list_constants((struct blob){(void *)bytes, size}, &constants, &log);
    free(log);
    if (status != BUILD_OK)
        return 0;
    struct compile_request request = {
        .source = {"", (const char *)bytes, size},
        .is_spirv = true,
        .constants = constants.data,
        .constant_count = constants.size / sizeof *request.constants,
    };
    struct build_result result;
    if (compiler->compile(&request, &result) == BUILD_OK)
        describe(compiler, result.ir);
    free(result.ir.data);
    free(result.file_list.data);
    free(result.log);
    free(constants.data);
    return 0;
}
