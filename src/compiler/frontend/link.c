/* Links compiled programs and libraries into one. */
#include "compiler/frontend/frontend.h"
#include "compiler/frontend/lifetimes.h"
#include "compiler/program/module.h"
#include "compiler/program/options.h"
#include "compiler/program/subnormals.h"
#include <llvm-c/Comdat.h>
#include <llvm-c/Linker.h>
#include <string.h>

struct linking {
    const struct link_request *request;
    struct build_result *result;
};

/* Two units may give one `inline` function different bodies, and each calls its own. */
static void keep_own_inlines(LLVMModuleRef first, LLVMModuleRef second)
{
    FOR_EACH_FUNCTION(function, second) {
        LLVMValueRef other = LLVMGetNamedFunction(first, ir_name(function));
        if (other && LLVMGetLinkage(other) == LLVMWeakODRLinkage && !LLVMGetComdat(function) &&
            LLVMGetLinkage(function) == LLVMWeakODRLinkage)
            LLVMSetLinkage(function, LLVMInternalLinkage);
    }
}

/* Halves the inputs, since each link takes time in proportion to both sides. */
static LLVMModuleRef link_range(struct job *job, const struct blob *inputs, size_t count)
{
    if (count == 1) {
        LLVMModuleRef module = module_read(job, *inputs);
        if (module)
            avoid_reserved_names(job, module);
        return module;
    }
    LLVMModuleRef first = link_range(job, inputs, count / 2);
    LLVMModuleRef second = first ? link_range(job, inputs + count / 2, count - count / 2) : NULL;
    if (!second)
        return NULL;
    keep_own_inlines(first, second);
    return LLVMLinkModules2(first, second) ? NULL : first;
}

/* weftc also hands in IR as text. */
static bool is_bitcode(struct blob ir)
{
    static const char magic[] = {'B', 'C', '\xc0', '\xde'};
    return ir.size >= sizeof magic && memcmp(ir.data, magic, sizeof magic) == 0;
}

static enum build_status link_inputs(struct job *job, void *data)
{
    const struct linking *linking = data;
    struct options options;
    if (!parse_link_options(job, linking->request, &options))
        return BUILD_BAD_OPTIONS;
    warn_of_ignored_options(job, &options);
    if (linking->request->input_count == 0)
        return BUILD_BAD_INPUT;
    const struct blob *inputs = linking->request->inputs;
    linking->result->is_library = options.creates_library;
    linking->result->is_repeatable = true;
    if (linking->request->input_count == 1 && is_bitcode(*inputs) && !link_decides_subnormals(&options)) {
        linking->result->ir = job_copy_blob(inputs->data, inputs->size);
        return BUILD_OK;
    }
    LLVMModuleRef module = link_range(job, inputs, linking->request->input_count);
    if (!module)
        return BUILD_FAILED;
    order_lifetime_kernels(job, module);
    mark_linked_subnormals(module, &options);
    return module_write(job, module, linking->result);
}

enum build_status link_programs(const struct link_request *request, struct build_result *result)
{
    *result = (struct build_result){0};
    return job_run(link_inputs, &(struct linking){request, result}, &result->log);
}
