/* Variables, addresses, loads, stores and copies. */
#include "compiler/spirv/builtins.h"
#include "compiler/spirv/translate.h"
#include <llvm-c/Target.h>

enum { MAX_ALIGNMENT = 4096 };

/* The greatest power of two that divides it. */
static unsigned usable_alignment(uint32_t alignment)
{
    alignment &= -alignment;
    return alignment > MAX_ALIGNMENT ? MAX_ALIGNMENT : alignment;
}

static const struct type *variable_type(struct reader *reader)
{
    const struct type *pointer = type_of(reader, reader->current->type);
    require(reader, kind_of(pointer) == SpvOpTypePointer);
    return pointer;
}

static void align_variable(struct reader *reader, LLVMValueRef variable, LLVMTypeRef type)
{
    const uint32_t *literal = find_decoration(reader, reader->current->result, SpvDecorationAlignment);
    unsigned stated = literal ? usable_alignment(*literal) : 0;
    unsigned natural = LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(reader->module), type);
    LLVMSetAlignment(variable, stated > natural ? stated : natural);
}

static LLVMValueRef initializer(struct reader *reader, LLVMTypeRef type)
{
    LLVMValueRef value = reader->current->count > 1 ? llvm_at(reader, 1) : NULL;
    if (value && (LLVMTypeOf(value) != type || !LLVMIsAConstant(value)))
        reject(reader, "the initializer does not fit the variable");
    return value;
}

void declare_variable(struct reader *reader)
{
    uint32_t id = reader->current->result;
    if (find_decoration(reader, id, SpvDecorationBuiltIn))
        return;
    const struct type *pointer = variable_type(reader);
    LLVMTypeRef type = sized(reader, pointer->element);
    unsigned space = LLVMGetPointerAddressSpace(pointer->llvm);
    if (space == SPACE_PRIVATE || space == SPACE_GENERIC)
        reject(reader, "a variable of this storage class cannot be at program scope");
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(reader->module, type, "", space);
    LLVMValueRef initial = space == SPACE_LOCAL ? LLVMGetUndef(type) : initializer(reader, type);
    LLVMSetInitializer(variable, initial ? initial : LLVMConstNull(type));
    LLVMSetGlobalConstant(variable, space == SPACE_CONSTANT);
    align_variable(reader, variable, type);
    set_linkage(reader, id, variable);
    if (space == SPACE_CONSTANT && LLVMGetLinkage(variable) == LLVMInternalLinkage)
        LLVMSetUnnamedAddress(variable, LLVMGlobalUnnamedAddr);
    entity_of(reader, id)->value = variable;
}

static LLVMValueRef private_variable(struct reader *reader)
{
    LLVMTypeRef type = sized(reader, variable_type(reader)->element);
    LLVMValueRef variable = ir_build_variable(reader->builder, type);
    align_variable(reader, variable, type);
    LLVMValueRef initial = initializer(reader, type);
    if (initial)
        LLVMBuildStore(reader->builder, initial, variable);
    return variable;
}

struct access {
    bool is_volatile;
    unsigned alignment; /* 0 if not stated */
    unsigned next;      /* the operand after this one's */
};

static struct access read_access(struct reader *reader, unsigned index)
{
    uint32_t mask = index < reader->current->count ? word_at(reader, index) : 0;
    bool is_aligned = mask & SpvMemoryAccessAlignedMask;
    uint32_t alias_lists =
        mask & (SpvMemoryAccessAliasScopeINTELMaskMask | SpvMemoryAccessNoAliasINTELMaskMask);
    return (struct access){mask & SpvMemoryAccessVolatileMask,
                           is_aligned ? usable_alignment(word_at(reader, index + 1)) : 0,
                           index + 1 + is_aligned + __builtin_popcount(alias_lists)};
}

static LLVMValueRef with_access(struct reader *reader, LLVMValueRef instruction, unsigned index)
{
    struct access access = read_access(reader, index);
    LLVMSetVolatile(instruction,
                    access.is_volatile || find_decoration(reader, word_at(reader, 0), SpvDecorationVolatile));
    if (access.alignment)
        LLVMSetAlignment(instruction, access.alignment);
    return instruction;
}

static uint64_t element_size(struct reader *reader, struct value pointer)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(reader->module), sized(reader, pointer.type->element));
}

static LLVMValueRef copy_memory(struct reader *reader, LLVMValueRef size, unsigned index)
{
    struct access to = read_access(reader, index);
    struct access from = to.next < reader->current->count ? read_access(reader, to.next) : to;
    return LLVMBuildMemMove(reader->builder, pointer_at(reader, 0).llvm, to.alignment,
                            pointer_at(reader, 1).llvm, from.alignment, size);
}

static LLVMValueRef index_at(struct reader *reader, unsigned index)
{
    if (kind_of(value_at(reader, index).type) != SpvOpTypeInt)
        reject(reader, "an index must be an integer");
    return llvm_at(reader, index);
}

static LLVMValueRef access_chain(struct reader *reader, bool has_element, bool is_in_bounds)
{
    struct value base = pointer_at(reader, 0);
    const struct type *type = base.type->element;
    LLVMValueRef *indices = ARENA_NEW(reader->job->arena, LLVMValueRef, reader->current->count + 1);
    unsigned count = 0;
    indices[count++] = has_element ? index_at(reader, 1) : integer(reader, 32, 0);
    for (unsigned i = 1 + has_element; i < reader->current->count; i++) {
        bool is_struct = kind_of(type) == SpvOpTypeStruct;
        uint64_t member = is_struct ? constant_at(reader, i) : 0;
        type = constituent_type(reader, type, member);
        indices[count++] = is_struct ? integer(reader, 32, member) : index_at(reader, i);
    }
    return LLVMBuildGEPWithNoWrapFlags(reader->builder, sized(reader, base.type->element), base.llvm, indices,
                                       count, "", is_in_bounds ? LLVMGEPFlagInBounds : 0);
}

static LLVMValueRef pointer_difference(struct reader *reader)
{
    struct value first = pointer_at(reader, 0);
    LLVMValueRef second = in_space(reader, llvm_at(reader, 1), ir_pointer_space(first.llvm));
    LLVMValueRef count =
        LLVMBuildPtrDiff2(reader->builder, sized(reader, first.type->element), first.llvm, second, "");
    require(reader, ir_is_integer(result_type(reader)));
    return LLVMBuildIntCast2(reader->builder, count, result_type(reader), true, "");
}

LLVMValueRef translate_memory(struct reader *reader)
{
    SpvOp opcode = reader->current->opcode;
    switch (opcode) {
    case SpvOpVariable:
        return private_variable(reader);
    case SpvOpLoad:
        return with_access(reader,
                           LLVMBuildLoad2(reader->builder, sized(reader, pointer_at(reader, 0).type->element),
                                          llvm_at(reader, 0), ""),
                           1);
    case SpvOpStore:
        return with_access(
            reader, LLVMBuildStore(reader->builder, llvm_at(reader, 1), pointer_at(reader, 0).llvm), 2);
    case SpvOpCopyMemory:
        return copy_memory(reader, integer(reader, 64, element_size(reader, pointer_at(reader, 0))), 2);
    case SpvOpCopyMemorySized:
        return copy_memory(reader, resize(reader, index_at(reader, 2), 64), 3);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return access_chain(reader, false, opcode == SpvOpInBoundsAccessChain);
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
        return access_chain(reader, true, opcode == SpvOpInBoundsPtrAccessChain);
    case SpvOpPtrDiff:
        return pointer_difference(reader);
    case SpvOpSizeOf:
        return integer(reader, 32, element_size(reader, pointer_at(reader, 0)));
    default:
        return NULL;
    }
}
