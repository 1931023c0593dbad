#include "compiler/program/provided.h"
#include "builtins/archive/lookup.h"
#include "compiler/bridge/module.h"
#include "compiler/program/intrinsics.h"
#include "compiler/program/limits.h"
#include "compiler/program/module.h"
#include "compiler/support/emit.h"
#include <llvm-c/Target.h>
#include <string.h>

static bool is_same_type(LLVMTypeRef declared, LLVMTypeRef defined)
{
    if (LLVMGetTypeKind(defined) != LLVMTargetExtTypeKind)
        return declared == defined;
    const char *name = LLVMGetTargetExtTypeName(defined);
    return declared == handle_type(LLVMGetTypeContext(defined), name, strlen(name));
}

static LLVMTypeRef result_of(LLVMValueRef function)
{
    return LLVMGetReturnType(LLVMGlobalGetValueType(function));
}

static bool has_same_types(LLVMValueRef declaration, LLVMValueRef definition)
{
    unsigned count = LLVMCountParams(definition);
    bool is_same = LLVMCountParams(declaration) == count &&
                   !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(declaration)) &&
                   is_same_type(result_of(declaration), result_of(definition));
    for (unsigned i = 0; is_same && i < count; i++)
        is_same =
            is_same_type(LLVMTypeOf(LLVMGetParam(declaration, i)), LLVMTypeOf(LLVMGetParam(definition, i)));
    return is_same;
}

static LLVMValueRef find_builtin(struct job *job, struct map *libraries, const char *name)
{
    struct builtin_module found = builtin_module_find(name);
    if (!found.bitcode)
        return NULL;
    if (!map_get(libraries, found.bitcode))
        map_put(libraries, found.bitcode,
                module_read_lazily(job, (struct blob){(void *)found.bitcode, found.size}));
    LLVMModuleRef library = map_get(libraries, found.bitcode);
    return library ? LLVMGetNamedFunction(library, name) : NULL;
}

const char *why_not_provided(struct job *job, struct map *libraries, LLVMValueRef declaration)
{
    static const char misdeclared[] = "the declaration's types differ from those of the builtin";
    const char *name = builtin_name(declaration);
    LLVMTypeRef result = result_of(declaration);
    LLVMTypeRef first = LLVMCountParams(declaration) ? LLVMTypeOf(LLVMGetParam(declaration, 0)) : NULL;
    if (find_intrinsic(declaration))
        return NULL;
    if (has_prefix(name, "llvm."))
        return "the device does not support the compiler builtin";
    if (strcmp(name, "printf") == 0)
        return first && ir_is_pointer(first) && result == LLVMInt32TypeInContext(job->context) ? NULL
                                                                                               : misdeclared;
    if (strcmp(name, "__translate_sampler_initializer") == 0)
        return first && ir_is_integer(first) && ir_is_pointer(result) ? NULL : misdeclared;
    LLVMValueRef definition = find_builtin(job, libraries, name);
    return definition && has_same_types(declaration, definition) ? NULL : misdeclared;
}

const char *why_not_defined(LLVMValueRef declaration)
{
    const char *name = builtin_name(declaration);
    bool is_defined = LLVMGetIntrinsicID(declaration) || find_intrinsic(declaration) ||
                      strcmp(name, "printf") == 0 || strcmp(name, "__translate_sampler_initializer") == 0 ||
                      builtin_module_find(name).bitcode;
    return is_defined ? NULL : "call to undefined function";
}

static const char *why_not_represented(LLVMTypeRef type)
{
    /* Clang's global_device and global_host follow the five of OpenCL. The back ends give higher numbers
     * meanings of their own. */
    enum { LAST_SPACE = SPACE_GENERIC + 2 };
    if (ir_element_count(type) > MAX_VECTOR_COMPONENTS)
        return "a vector can have at most 1024 components, unlike one in";
    type = ir_element_type(type);
    if (ir_is_pointer(type) && LLVMGetPointerAddressSpace(type) > LAST_SPACE)
        return "the device has no such address space as that of a pointer in";
    return LLVMGetTypeKind(type) == LLVMBFloatTypeKind ? "the device does not support the __bf16 in" : NULL;
}

static bool is_atomic(LLVMValueRef instruction)
{
    return ir_access_pointer(instruction) && (LLVMIsAAtomicCmpXchgInst(instruction) ||
                                              LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic);
}

static bool is_lock_free(LLVMValueRef atomic)
{
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInstructionParent(atomic)));
    uint64_t size = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module), ir_access_type(atomic));
    return size <= sizeof(uint64_t) && LLVMGetAlignment(atomic) >= size;
}

static const char overaligned[] =
    "private and local memory can be aligned to at most 4096 bytes, unlike that of";

const char *why_not_compiled(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMCallBr:
    case LLVMIndirectBr:
    case LLVMInvoke:
        return "OpenCL has no computed goto, asm goto or exception, such as that in";
    case LLVMVAArg:
        return "OpenCL has no variable arguments, such as those of";
    case LLVMAlloca:
        if (LLVMGetPreviousBasicBlock(LLVMGetInstructionParent(instruction)))
            return "__builtin_alloca must come before any branch or loop, unlike that in";
        return LLVMGetAlignment(instruction) > MAX_VARIABLE_ALIGNMENT ? overaligned : NULL;
    case LLVMFRem:
        if (!mangled_real(ir_element_type(LLVMTypeOf(instruction))))
            return "the device has no fmod for the type in";
        break;
    default:
        if (is_atomic(instruction) && !is_lock_free(instruction))
            return "an atomic operation must be aligned and at most 64 bits wide, unlike one in";
    }
    const char *why = why_not_represented(LLVMTypeOf(instruction));
    for (int i = 0; !why && i < LLVMGetNumOperands(instruction); i++)
        why = why_not_represented(LLVMTypeOf(LLVMGetOperand(instruction, i)));
    return why;
}

const char *why_not_placed(LLVMValueRef variable)
{
    bool is_local = ir_pointer_space(variable) == SPACE_LOCAL;
    return is_local && LLVMGetAlignment(variable) > MAX_VARIABLE_ALIGNMENT ? overaligned : NULL;
}
