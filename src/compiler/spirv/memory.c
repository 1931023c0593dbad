/* Variables, addresses, loads, stores and copies. */
#include "compiler/program/limits.h"
#include "compiler/program/variables.h"
#include "compiler/spirv/translate.h"
#include <llvm-c/Target.h>

/* As much of an access's promise as helps. */
static unsigned usable_alignment(uint32_t alignment)
{
    alignment &= -alignment;
    return alignment > MAX_VARIABLE_ALIGNMENT ? MAX_VARIABLE_ALIGNMENT : alignment;
}

static const struct type *variable_type(struct reader *reader)
{
    const struct type *pointer = type_of(reader, reader->current->type);
    require(reader, kind_of(pointer) == SpvOpTypePointer);
    return pointer;
}

void align_variable(struct reader *reader, LLVMValueRef variable)
{
    unsigned stated = stated_alignment(reader, reader->current->result);
    unsigned natural = LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(reader->module),
                                              variable_type(reader)->element->stored);
    LLVMSetAlignment(variable, stated > natural ? stated : natural);
}

static LLVMValueRef initializer(struct reader *reader, const struct type *type)
{
    if (reader->current->count < 2)
        return NULL;
    if (LLVMTypeOf(llvm_at(reader, 1)) != type->llvm || !LLVMIsAConstant(llvm_at(reader, 1)))
        reject(reader, "the initializer does not fit the variable");
    return to_stored(reader, llvm_at(reader, 1), type);
}

static void refuse_address(void *reader, LLVMValueRef global)
{
    (void)global;
    reject(reader, "the initializer of a Workgroup variable cannot hold an address");
}

void declare_variable(struct reader *reader)
{
    uint32_t id = reader->current->result;
    if (find_decoration(reader, id, SpvDecorationBuiltIn))
        return;
    const struct type *pointer = variable_type(reader);
    LLVMTypeRef type = stored_type(reader, pointer->element);
    unsigned space = LLVMGetPointerAddressSpace(pointer->llvm);
    if (space == SPACE_PRIVATE || space == SPACE_GENERIC)
        reject(reader, "a variable of this storage class cannot be at program scope");
    LLVMValueRef initial = initializer(reader, pointer->element);
    if (!initial)
        initial = space == SPACE_LOCAL ? LLVMGetUndef(type) : LLVMConstNull(type);
    if (space == SPACE_LOCAL)
        visit_globals(initial, refuse_address, reader);
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(reader->module, type, "", space);
    LLVMSetInitializer(variable, initial);
    LLVMSetGlobalConstant(variable, space == SPACE_CONSTANT);
    set_linkage(reader, id, variable);
    const struct host_access *host = map_get(&reader->parsed.host_accesses, id_key(id));
    if (host)
        variable_set_host_access(variable, *host);
    if (space == SPACE_CONSTANT && LLVMGetLinkage(variable) == LLVMInternalLinkage)
        LLVMSetUnnamedAddress(variable, LLVMGlobalUnnamedAddr);
    entity_of(reader, id)->value = variable;
}

static LLVMValueRef private_variable(struct reader *reader)
{
    const struct type *type = variable_type(reader)->element;
    LLVMValueRef variable = ir_build_variable(reader->builder, stored_type(reader, type));
    align_variable(reader, variable);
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

/* How the pointer in operand `pointer` is accessed, by the memory operands from `index` on. */
static struct access read_access(struct reader *reader, unsigned pointer, unsigned index)
{
    enum {
        ALIAS_LISTS = SpvMemoryAccessAliasScopeINTELMaskMask | SpvMemoryAccessNoAliasINTELMaskMask,
        KNOWN = SpvMemoryAccessVolatileMask | SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask |
                ALIAS_LISTS,
    };
    uint32_t mask = index < reader->current->count ? word_at(reader, index) : 0;
    if (mask & ~KNOWN)
        reject(reader, "these memory operands are not supported");
    bool is_aligned = mask & SpvMemoryAccessAlignedMask;
    return (struct access){(mask & SpvMemoryAccessVolatileMask) ||
                               entity_of(reader, word_at(reader, pointer))->is_volatile ||
                               pointer_at(reader, pointer).type->element->has_volatile_part,
                           is_aligned ? usable_alignment(word_at(reader, index + 1)) : 0,
                           index + 1 + is_aligned + __builtin_popcount(mask & ALIAS_LISTS)};
}

static LLVMValueRef with_access(struct reader *reader, LLVMValueRef instruction, unsigned index)
{
    struct access access = read_access(reader, 0, index);
    LLVMSetVolatile(instruction, access.is_volatile);
    if (access.alignment)
        LLVMSetAlignment(instruction, access.alignment);
    return instruction;
}

static LLVMValueRef load(struct reader *reader)
{
    struct value pointer = pointer_at(reader, 0);
    LLVMValueRef stored =
        LLVMBuildLoad2(reader->builder, stored_type(reader, pointer.type->element), pointer.llvm, "");
    return from_stored(reader, with_access(reader, stored, 1), pointer.type->element);
}

static LLVMValueRef store(struct reader *reader)
{
    struct value object = value_at(reader, 1);
    LLVMValueRef stored = to_stored(reader, object.llvm, object.type);
    return with_access(reader, LLVMBuildStore(reader->builder, stored, pointer_at(reader, 0).llvm), 2);
}

static uint64_t element_size(struct reader *reader, struct value pointer)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(reader->module),
                             stored_type(reader, pointer.type->element));
}

static LLVMValueRef copy_memory(struct reader *reader, LLVMValueRef size, unsigned index)
{
    enum { IS_VOLATILE = 3 };
    struct access to = read_access(reader, 0, index);
    struct access from = read_access(reader, 1, to.next < reader->current->count ? to.next : index);
    LLVMValueRef copy = LLVMBuildMemMove(reader->builder, llvm_at(reader, 0), to.alignment,
                                         llvm_at(reader, 1), from.alignment, size);
    LLVMSetOperand(copy, IS_VOLATILE, integer(reader, 1, to.is_volatile || from.is_volatile));
    return copy;
}

static LLVMValueRef index_at(struct reader *reader, unsigned index)
{
    if (kind_of(value_at(reader, index).type) != SpvOpTypeInt)
        reject(reader, "an index must be an integer");
    return llvm_at(reader, index);
}

static bool has_addressable_components(struct reader *reader, const struct type *vector)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(reader->module);
    return LLVMSizeOfTypeInBits(layout, vector->element->stored) ==
           8 * LLVMABISizeOfType(layout, vector->element->stored);
}

static const struct type *result_pointee(struct reader *reader)
{
    const struct type *pointer = variable_type(reader);
    sized(reader, pointer->element);
    return pointer->element;
}

/* Clang writes a constant address as a chain whose one index counts bytes, and whose result points to a byte
 * or has the base's type. Where the chain is also valid as it stands, only Clang's name in the header tells
 * the two apart, and tools that rewrite a module drop that. */
static bool is_byte_offset(struct reader *reader, const struct type *base)
{
    LLVMTypeRef byte = integer_type(reader, 8);
    if (definition_of(reader, reader->current->result)->opcode != SpvOpSpecConstantOp ||
        reader->current->count != 3 || !LLVMIsNull(index_at(reader, 1)) ||
        LLVMTypeOf(index_at(reader, 2)) != integer_type(reader, 64))
        return false;
    if (result_pointee(reader)->llvm != byte)
        return result_pointee(reader) == base;
    if (kind_of(base) != SpvOpTypeStruct)
        return true;
    uint64_t member = constant_at(reader, 2);
    if (reader->parsed.is_from_clang || member >= base->definition->count ||
        constituent_type(reader, base, member)->llvm != byte)
        return true;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(reader->module);
    unsigned other = LLVMElementAtOffset(layout, base->stored, member);
    if (LLVMOffsetOfElement(layout, base->stored, member) != member &&
        (reader->parsed.is_linked || LLVMOffsetOfElement(layout, base->stored, other) == member))
        reject(reader,
               "a 64-bit index into a struct may count members or, as Clang's does, bytes: give a member "
               "a 32-bit index, and link Clang's modules with clLinkProgram");
    return false;
}

/* Producers declare one type under several ids, so this goes by kind and size. */
static void check_pointee(struct reader *reader, const struct type *reached)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(reader->module);
    const struct type *stated = result_pointee(reader);
    if (LLVMGetTypeKind(stated->stored) != LLVMGetTypeKind(stored_type(reader, reached)) ||
        LLVMABISizeOfType(layout, stated->stored) != LLVMABISizeOfType(layout, reached->stored))
        reject(reader, "the result does not point to the type that the indices reach");
}

static LLVMValueRef access_chain(struct reader *reader, bool has_element, bool is_in_bounds)
{
    struct value base = pointer_at(reader, 0);
    const struct type *type = base.type->element;
    if (has_element && is_byte_offset(reader, type))
        return ir_build_offset(reader->builder, base.llvm, index_at(reader, 2));
    LLVMValueRef *indices = ARENA_NEW(reader->job->arena, LLVMValueRef, reader->current->count + 1);
    unsigned count = 0;
    indices[count++] = has_element ? index_at(reader, 1) : integer(reader, 32, 0);
    for (unsigned i = 1 + has_element; i < reader->current->count; i++) {
        bool is_struct = kind_of(type) == SpvOpTypeStruct;
        uint64_t member = is_struct ? constant_at(reader, i) : 0;
        if (kind_of(type) == SpvOpTypeVector && !has_addressable_components(reader, type))
            reject(reader, "a component of this width has no address");
        type = constituent_type(reader, type, member);
        indices[count++] = is_struct ? integer(reader, 32, member) : index_at(reader, i);
    }
    check_pointee(reader, type);
    return LLVMBuildGEPWithNoWrapFlags(reader->builder, stored_type(reader, base.type->element), base.llvm,
                                       indices, count, "", is_in_bounds ? LLVMGEPFlagInBounds : 0);
}

static LLVMValueRef pointer_difference(struct reader *reader)
{
    struct value first = pointer_at(reader, 0);
    LLVMValueRef second = in_space(reader, llvm_at(reader, 1), ir_pointer_space(first.llvm));
    LLVMValueRef count =
        LLVMBuildPtrDiff2(reader->builder, stored_type(reader, first.type->element), first.llvm, second, "");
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
        return load(reader);
    case SpvOpStore:
        return store(reader);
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
