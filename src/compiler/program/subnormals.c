/* Records -cl-denorms-are-zero on each function, so that it survives links and program binaries. */
#include "compiler/program/subnormals.h"
#include "compiler/program/module.h"

/* A function without the mark, as in an older binary, keeps its subnormals. */
#define MARK_SUBNORMALS "weft-subnormals"
#define KEEP "keep"
#define FLUSH "flush"
#define OPEN "open" /* keeps them, unless a link's options say otherwise */

void keep_subnormals(LLVMValueRef function)
{
    function_set_text(function, MARK_SUBNORMALS, KEEP);
}

void mark_compiled_subnormals(LLVMModuleRef module, const struct options *options)
{
    FOR_EACH_FUNCTION(function, module)
        if (!LLVMIsDeclaration(function) && !function_has_text(function, MARK_SUBNORMALS, KEEP))
            function_set_text(function, MARK_SUBNORMALS, options->flushes_subnormals ? FLUSH : OPEN);
}

bool link_decides_subnormals(const struct options *options)
{
    return options->flushes_subnormals || (options->creates_library && !options->enables_link_options);
}

void mark_linked_subnormals(LLVMModuleRef module, const struct options *options)
{
    FOR_EACH_FUNCTION(function, module)
        if (link_decides_subnormals(options) && function_has_text(function, MARK_SUBNORMALS, OPEN))
            function_set_text(function, MARK_SUBNORMALS, options->flushes_subnormals ? FLUSH : KEEP);
}

bool may_flush_subnormals(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION(function, module)
        if (!LLVMIsDeclaration(function) && !function_has_text(function, MARK_SUBNORMALS, FLUSH))
            return false;
    return true;
}
