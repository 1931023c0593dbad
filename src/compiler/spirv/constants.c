/* Constants, with the application's values for those that can be specialized. */
#include "abi/image.h"
#include "compiler/spirv/translate.h"

static uint64_t specialized(struct reader *reader, uint64_t bits)
{
    const uint32_t *id = find_decoration(reader, reader->current->result, SpvDecorationSpecId);
    for (size_t i = 0; id && i < reader->request->constant_count; i++)
        if (reader->request->constants[i].id == *id)
            bits = reader->request->constants[i].value;
    return bits;
}

static LLVMValueRef number_constant(struct reader *reader)
{
    const struct type *type = type_of(reader, reader->current->type);
    if (kind_of(type) != SpvOpTypeInt && kind_of(type) != SpvOpTypeFloat)
        reject(reader, "the type must be that of a number");
    unsigned width = type->definition->operands[0];
    uint64_t bits = word_at(reader, 0) | (width > 32 ? (uint64_t)word_at(reader, 1) << 32 : 0);
    return LLVMConstBitCast(integer(reader, width, specialized(reader, bits)), type->llvm);
}

static LLVMValueRef composite_constant(struct reader *reader)
{
    const struct type *type = type_of(reader, reader->current->type);
    unsigned count = reader->current->count;
    LLVMValueRef *parts = ARENA_NEW(reader->job->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        parts[i] = llvm_at(reader, i);
        if (LLVMTypeOf(parts[i]) != constituent_type(reader, type, i)->llvm || !LLVMIsAConstant(parts[i]))
            reject(reader, "constituent %u does not fit the type", i);
        if (kind_of(type) != SpvOpTypeVector)
            parts[i] = to_stored(reader, parts[i], constituent_type(reader, type, i));
    }
    if (kind_of(type) == SpvOpTypeArray)
        return LLVMConstArray2(type->element->stored, parts, count);
    if (kind_of(type) == SpvOpTypeVector && count)
        return LLVMConstVector(parts, count);
    if (kind_of(type) != SpvOpTypeStruct || count != type->definition->count)
        reject(reader, "the constituents do not fit the type");
    return LLVMConstNamedStruct(type->llvm, parts, count);
}

static LLVMValueRef sampler_constant(struct reader *reader)
{
    uint64_t bits = word_at(reader, 0) * SAMPLER_ADDRESS_CLAMP_TO_EDGE |
                    (word_at(reader, 1) ? SAMPLER_NORMALIZED : 0) |
                    (word_at(reader, 2) == SpvSamplerFilterModeLinear ? SAMPLER_LINEAR : SAMPLER_NEAREST);
    return LLVMConstIntToPtr(integer(reader, 64, bits),
                             LLVMPointerTypeInContext(reader->context, SPACE_GLOBAL));
}

void enter_constant_operation(struct reader *reader)
{
    const struct instruction *outer = reader->current;
    struct instruction *inner = ARENA_NEW(reader->job->arena, struct instruction, 1);
    *inner = (struct instruction){word_at(reader, 0),  outer->type,      outer->result,
                                  outer->operands + 1, outer->count - 1, NULL};
    reader->current = inner;
}

LLVMValueRef translate_constant(struct reader *reader)
{
    switch (reader->current->opcode) {
    case SpvOpUndef:
        return LLVMGetUndef(sized(reader, type_of(reader, reader->current->type)));
    case SpvOpConstantNull:
        return LLVMConstNull(sized(reader, type_of(reader, reader->current->type)));
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue:
        return integer(reader, 1, specialized(reader, 1) != 0);
    case SpvOpConstantFalse:
    case SpvOpSpecConstantFalse:
        return integer(reader, 1, specialized(reader, 0) != 0);
    case SpvOpConstant:
    case SpvOpSpecConstant:
        return number_constant(reader);
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        return composite_constant(reader);
    case SpvOpConstantSampler:
        return sampler_constant(reader);
    case SpvOpSpecConstantOp:
        enter_constant_operation(reader);
        return translate_instruction(reader);
    default:
        return NULL;
    }
}
