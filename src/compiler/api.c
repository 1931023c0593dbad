/* The library's one exported symbol. */
#include "compiler/frontend/frontend.h"
#include "compiler/pipeline.h"
#include "compiler/program/argument_uses.h"
#include "compiler/program/describe.h"
#include "compiler/spirv/spirv.h"

__attribute__((visibility("default"))) const struct compiler_api *weft_compiler_api(void)
{
    static const struct compiler_api api = {
        .compile = compile_source,
        .link = link_programs,
        .describe = describe_program,
        .generate = generate_code,
        .list_constants = list_spirv_constants,
        .find_uses = find_argument_uses,
        .describe_pass = describe_pass,
    };
    return &api;
}
