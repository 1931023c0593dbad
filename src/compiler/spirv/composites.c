/* Builds vectors, arrays and structs, and takes them apart. */
#include "compiler/program/limits.h"
#include "compiler/spirv/translate.h"

static uint64_t member_count(const struct type *type)
{
    if (kind_of(type) == SpvOpTypeArray)
        return LLVMGetArrayLength2(type->llvm);
    if (kind_of(type) == SpvOpTypeVector)
        return LLVMGetVectorSize(type->llvm);
    return kind_of(type) == SpvOpTypeStruct ? type->definition->count : 0;
}

static const struct type *checked_member(struct reader *reader, const struct type *type, uint32_t index)
{
    if (index >= member_count(type))
        reject(reader, "index %u is out of range", index);
    return constituent_type(reader, type, index);
}

static struct value extract(struct reader *reader, struct value whole, uint32_t index)
{
    const struct type *type = checked_member(reader, whole.type, index);
    if (kind_of(whole.type) == SpvOpTypeVector)
        return (struct value){
            LLVMBuildExtractElement(reader->builder, whole.llvm, integer(reader, 32, index), ""), type};
    return (struct value){
        from_stored(reader, LLVMBuildExtractValue(reader->builder, whole.llvm, index, ""), type), type};
}

static LLVMValueRef insert(struct reader *reader, struct value whole, uint32_t index, LLVMValueRef part)
{
    const struct type *type = checked_member(reader, whole.type, index);
    if (type->llvm != LLVMTypeOf(part))
        reject(reader, "a part does not fit its composite");
    if (kind_of(whole.type) == SpvOpTypeVector)
        return LLVMBuildInsertElement(reader->builder, whole.llvm, part, integer(reader, 32, index), "");
    if (is_large(whole.type->llvm)) { /* folding would spell out every member, each time */
        if (!reader->function)
            check_whole_value(reader, whole.type->llvm);
        whole.llvm = unfolded(reader, whole.llvm);
    }
    return LLVMBuildInsertValue(reader->builder, whole.llvm, to_stored(reader, part, type), index, "");
}

static LLVMValueRef extract_nested(struct reader *reader)
{
    struct value value = value_at(reader, 0);
    for (unsigned i = 1; i < reader->current->count; i++)
        value = extract(reader, value, word_at(reader, i));
    return value.llvm;
}

/* The indices are the operands from `next` on. */
static LLVMValueRef insert_nested(struct reader *reader, struct value whole, unsigned next)
{
    if (next == reader->current->count)
        return llvm_at(reader, 0);
    uint32_t index = word_at(reader, next);
    return insert(reader, whole, index, insert_nested(reader, extract(reader, whole, index), next + 1));
}

static struct value blank(struct reader *reader, const struct type *type)
{
    return (struct value){LLVMGetUndef(sized(reader, type)), type};
}

/* A vector's constituents may be vectors themselves. */
static LLVMValueRef construct(struct reader *reader)
{
    struct value whole = blank(reader, type_of(reader, reader->current->type));
    uint32_t filled = 0;
    for (unsigned i = 0; i < reader->current->count; i++) {
        struct value part = value_at(reader, i);
        bool is_spread = kind_of(whole.type) == SpvOpTypeVector && kind_of(part.type) == SpvOpTypeVector;
        for (uint32_t k = 0; k < (is_spread ? member_count(part.type) : 1); k++)
            whole.llvm =
                insert(reader, whole, filled++, is_spread ? extract(reader, part, k).llvm : part.llvm);
    }
    require(reader, filled == member_count(whole.type));
    return whole.llvm;
}

/* The two vectors may differ in length, which LLVM's shuffle does not allow. */
static LLVMValueRef shuffle(struct reader *reader)
{
    struct value whole = blank(reader, type_of(reader, reader->current->type));
    struct value first = value_at(reader, 0);
    uint32_t first_count = member_count(first.type);
    for (unsigned i = 2; i < reader->current->count; i++) {
        uint32_t index = word_at(reader, i);
        if (index == UINT32_MAX)
            continue;
        struct value part = index < first_count ? extract(reader, first, index)
                                                : extract(reader, value_at(reader, 1), index - first_count);
        whole.llvm = insert(reader, whole, i - 2, part.llvm);
    }
    return whole.llvm;
}

static LLVMValueRef access_component(struct reader *reader, bool inserts)
{
    struct value vector = value_at(reader, 0);
    struct value index = value_at(reader, 1 + inserts);
    require(reader, kind_of(vector.type) == SpvOpTypeVector && kind_of(index.type) == SpvOpTypeInt);
    vector.llvm = unfolded(reader, vector.llvm);
    if (!inserts)
        return LLVMBuildExtractElement(reader->builder, vector.llvm, index.llvm, "");
    require(reader, LLVMTypeOf(llvm_at(reader, 1)) == vector.type->element->llvm);
    return LLVMBuildInsertElement(reader->builder, vector.llvm, llvm_at(reader, 1), index.llvm, "");
}

/* The two types may be packed differently. */
static LLVMValueRef copy_logically(struct reader *reader, struct value from, const struct type *type,
                                   unsigned *budget)
{
    if (from.type->llvm == type->llvm)
        return from.llvm;
    struct value whole = blank(reader, type);
    for (uint32_t i = 0; i < member_count(type); i++) {
        if ((*budget)-- == 0)
            reject(reader, "the object has too many members");
        whole.llvm = insert(
            reader, whole, i,
            copy_logically(reader, extract(reader, from, i), constituent_type(reader, type, i), budget));
    }
    return whole.llvm;
}

LLVMValueRef translate_composite(struct reader *reader)
{
    switch (reader->current->opcode) {
    case SpvOpCompositeExtract:
        return extract_nested(reader);
    case SpvOpCompositeInsert:
        return insert_nested(reader, value_at(reader, 1), 2);
    case SpvOpCompositeConstruct:
        return construct(reader);
    case SpvOpVectorShuffle:
        return shuffle(reader);
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
        return access_component(reader, reader->current->opcode == SpvOpVectorInsertDynamic);
    case SpvOpCopyObject:
    case SpvOpExpectKHR:
        return llvm_at(reader, 0);
    case SpvOpCopyLogical:
        return copy_logically(reader, value_at(reader, 0), type_of(reader, reader->current->type),
                              &(unsigned){MAX_EXPRESSION_OPERATORS});
    default:
        return NULL;
    }
}
