#include "compiler/support/ir.h"
#include "compiler/bridge/edit.h"
#include <string.h>

bool has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool has_name(const char *const *names, const char *name)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

const char *ir_name(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

const char *ir_callee_name(LLVMValueRef value)
{
    LLVMValueRef callee = LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
    return callee ? ir_name(callee) : "";
}

bool ir_calls(LLVMValueRef value, const char *name)
{
    return strcmp(ir_callee_name(value), name) == 0;
}

bool ir_calls_prefix(LLVMValueRef value, const char *prefix)
{
    return has_prefix(ir_callee_name(value), prefix);
}

static LLVMValueRef current_function(LLVMBuilderRef builder)
{
    return LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder));
}

LLVMValueRef ir_build_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                           LLVMValueRef *arguments, unsigned count)
{
    LLVMModuleRef module = LLVMGetGlobalParent(current_function(builder));
    LLVMTypeRef types[count + 1];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    return LLVMBuildCall2(builder, type, function ? function : LLVMAddFunction(module, name, type), arguments,
                          count, "");
}

LLVMValueRef ir_build_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                                LLVMValueRef *arguments, unsigned count)
{
    return bridge_build_intrinsic(builder, LLVMLookupIntrinsicID(name, strlen(name)), result, arguments,
                                  count);
}

LLVMValueRef ir_build_offset(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef bytes)
{
    return LLVMBuildGEP2(builder, LLVMInt8TypeInContext(LLVMGetBuilderContext(builder)), pointer, &bytes, 1,
                         "");
}

LLVMValueRef ir_build_variable(LLVMBuilderRef builder, LLVMTypeRef type)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(current_function(builder));
    LLVMBuilderRef at_entry = LLVMCreateBuilderInContext(LLVMGetBuilderContext(builder));
    LLVMPositionBuilder(at_entry, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef variable = LLVMBuildAlloca(at_entry, type, "");
    LLVMDisposeBuilder(at_entry);
    return variable;
}

unsigned ir_attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool ir_has_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute_kind(name));
}

void ir_add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name, uint64_t value)
{
    unsigned kind = ir_attribute_kind(name);
    LLVMAddAttributeAtIndex(function, index,
                            LLVMCreateEnumAttribute(LLVMGetValueContext(function), kind, value));
}

void ir_replace(LLVMValueRef instruction, LLVMValueRef replacement)
{
    LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
}

LLVMValueRef ir_only_user(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

LLVMMetadataRef ir_text(LLVMContextRef context, const char *text)
{
    return LLVMMDStringInContext2(context, text, strlen(text));
}

unsigned ir_pointer_space(LLVMValueRef pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

bool ir_is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

bool ir_is_pointer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

bool ir_is_integer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind;
}

LLVMTypeRef ir_element_type(LLVMTypeRef type)
{
    return ir_is_vector(type) ? LLVMGetElementType(type) : type;
}

unsigned ir_element_count(LLVMTypeRef type)
{
    return ir_is_vector(type) ? LLVMGetVectorSize(type) : 1;
}
