/* Links compiled programs and libraries into one. */
#include "compiler/frontend/frontend.h"
#include "compiler/frontend/options.h"
#include "compiler/program/module.h"
#include <llvm-c/Linker.h>

struct linking {
    const struct link_request *request;
    struct build_result *result;
};

/* Halves the inputs, since each link takes time in proportion to both sides. */
static LLVMModuleRef link_range(struct job *job, const struct blob *inputs, size_t count)
{
    if (count == 1)
        return module_read(job, *inputs);
    LLVMModuleRef first = link_range(job, inputs, count / 2);
    LLVMModuleRef second = first ? link_range(job, inputs + count / 2, count - count / 2) : NULL;
    return second && !LLVMLinkModules2(first, second) ? first : NULL;
}

static enum build_status link_inputs(struct job *job, void *data)
{
    const struct linking *linking = data;
    struct options options;
    if (!parse_link_options(job, linking->request->options, &options))
        return BUILD_BAD_OPTIONS;
    if (linking->request->input_count == 0)
        return BUILD_BAD_INPUT;
    LLVMModuleRef module = link_range(job, linking->request->inputs, linking->request->input_count);
    if (!module)
        return BUILD_FAILED;
    linking->result->is_library = options.creates_library;
    linking->result->is_repeatable = true;
    return module_write(job, module, linking->result);
}

enum build_status link_programs(const struct link_request *request, struct build_result *result)
{
    *result = (struct build_result){0};
    return job_run(link_inputs, &(struct linking){request, result}, &result->log);
}
