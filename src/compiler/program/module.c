/* Reads and writes a program's portable IR, and answers small questions about it. */
#include "compiler/program/module.h"
#include "compiler/bridge/module.h"
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/IRReader.h>
#include <string.h>

LLVMModuleRef module_read(struct job *job, struct blob ir)
{
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(ir.data, ir.size, "program");
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (LLVMParseIRInContext2(job->context, buffer, &module, &message))
        job_log(job, "%s", message);
    LLVMDisposeMessage(message);
    LLVMDisposeMemoryBuffer(buffer);
    return module;
}

LLVMModuleRef module_read_lazily(struct job *job, struct blob ir)
{
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(ir.data, ir.size, "program", false);
    LLVMModuleRef module = NULL;
    if (LLVMGetBitcodeModuleInContext2(job->context, buffer, &module))
        LLVMDisposeMemoryBuffer(buffer);
    return module;
}

static void avoid_reserved_name(struct job *job, LLVMValueRef global)
{
    const char *name = ir_name(global);
    const char *numbered =
        LLVMGetLinkage(global) == LLVMInternalLinkage ? job_format(job, "%s.", name) : name;
    if (!has_prefix(numbered, "llvm.") && !has_prefix(numbered, "weft."))
        return;
    name = job_format(job, "source.%s", name);
    LLVMSetValueName2(global, name, strlen(name));
}

void avoid_reserved_names(struct job *job, LLVMModuleRef module)
{
    FOR_EACH_GLOBAL(variable, module)
        if (LLVMGetLinkage(variable) != LLVMAppendingLinkage)
            avoid_reserved_name(job, variable);
    FOR_EACH_FUNCTION(function, module)
        if (!LLVMIsDeclaration(function))
            avoid_reserved_name(job, function);
}

static const char *name_broken_part(struct job *job, LLVMModuleRef module)
{
    FOR_EACH_FUNCTION(function, module)
        if (!LLVMIsDeclaration(function) && LLVMVerifyFunction(function, LLVMReturnStatusAction))
            return job_format(job, "the function '%s'", shown_name(job, function));
    return "the program";
}

bool module_is_well_formed(struct job *job, LLVMModuleRef module)
{
    char *message = NULL;
    bool broken = LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
    if (broken) {
        job_fail(job,
                 "%s is not well formed, or has a builtin or an attribute that the device does not support",
                 name_broken_part(job, module));
        job_log(job, "note: LLVM says: %.*s\n", (int)strcspn(message, "\n"), message);
    }
    LLVMDisposeMessage(message);
    return !broken;
}

enum build_status module_write(struct job *job, LLVMModuleRef module, struct build_result *result)
{
    if (!module_is_well_formed(job, module))
        return BUILD_FAILED;
    LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module);
    result->ir = job_copy_blob(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    return BUILD_OK;
}

LLVMTypeRef handle_type(LLVMContextRef context, const char *name, size_t length)
{
    static const char image[] = "spirv.Image";
    bool is_image = length == strlen(image) && memcmp(name, image, length) == 0;
    return LLVMPointerTypeInContext(context, is_image ? SPACE_CONSTANT : SPACE_GLOBAL);
}

void mark_strict(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION(function, module)
        if (!LLVMIsDeclaration(function))
            LLVMAddTargetDependentFunctionAttr(function, MARK_STRICT, "");
}

bool is_strict(LLVMValueRef function)
{
    return function_has_text(function, MARK_STRICT, "");
}

const char *builtin_name(LLVMValueRef function)
{
    const char *name = ir_name(function);
    return has_prefix(name, BUILTIN_PREFIX) ? name + strlen(BUILTIN_PREFIX) : name;
}

const char *shown_name(struct job *job, LLVMValueRef global)
{
    static const char kernel_body[] = "__clang_ocl_kern_imp_";
    const char *name = builtin_name(global);
    if (has_prefix(name, kernel_body))
        return name + strlen(kernel_body);
    char *demangled = bridge_demangle(name);
    name = job_format(job, "%s", demangled);
    LLVMDisposeMessage(demangled);
    return name;
}

bool is_kernel(LLVMValueRef function)
{
    return LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv && !LLVMIsDeclaration(function);
}

void function_set_text(LLVMValueRef function, const char *key, const char *text)
{
    LLVMAddTargetDependentFunctionAttr(function, key, text);
}

bool function_has_text(LLVMValueRef function, const char *key, const char *text)
{
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, strlen(key));
    unsigned length = 0;
    const char *found = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return attribute && length == strlen(text) && (length == 0 || memcmp(found, text, length) == 0);
}

LLVMAttributeRef parameter_attribute(LLVMValueRef function, unsigned parameter, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, parameter + 1, ir_attribute_kind(name));
}

LLVMValueRef build_handle_cast(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type)
{
    if (ir_is_pointer(LLVMTypeOf(value)))
        return LLVMBuildPointerCast(builder, value, type, "");
    if (ir_is_pointer(type))
        return LLVMBuildIntToPtr(builder, value, type, "");
    return LLVMBuildIntCast2(builder, value, type, false, "");
}

void visit_globals(LLVMValueRef value, void (*visit)(void *data, LLVMValueRef global), void *data)
{
    if (LLVMIsAGlobalAlias(value))
        visit_globals(LLVMAliasGetAliasee(value), visit, data);
    else if (LLVMIsAGlobalValue(value))
        visit(data, value);
    else if (LLVMIsAConstant(value))
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            visit_globals(LLVMGetOperand(value, i), visit, data);
}
