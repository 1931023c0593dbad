/* Feeds the SPIR-V reader, and describes whatever it accepts. docs/compiler.md says how to run it. */
#include "compiler/compiler.h"
#include <stdlib.h>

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
