/* Types. Images and the other handles are pointers, as they are when Clang has compiled source. */
#include "compiler/program/limits.h"
#include "compiler/spirv/translate.h"
#include <llvm-c/Target.h>

static LLVMTypeRef pointer_type(struct reader *reader, SpvStorageClass storage)
{
    switch (storage) {
    case SpvStorageClassFunction:
    case SpvStorageClassInput: /* each function has a private copy */
        return LLVMPointerTypeInContext(reader->context, SPACE_PRIVATE);
    case SpvStorageClassCrossWorkgroup:
    case SpvStorageClassDeviceOnlyINTEL:
    case SpvStorageClassHostOnlyINTEL:
        return LLVMPointerTypeInContext(reader->context, SPACE_GLOBAL);
    case SpvStorageClassUniformConstant:
        return LLVMPointerTypeInContext(reader->context, SPACE_CONSTANT);
    case SpvStorageClassWorkgroup:
        return LLVMPointerTypeInContext(reader->context, SPACE_LOCAL);
    case SpvStorageClassGeneric:
        return LLVMPointerTypeInContext(reader->context, SPACE_GENERIC);
    default:
        reject(reader, "this storage class is not supported");
    }
}

/* An optimizing producer leaves integers of any width. */
static LLVMTypeRef number_type(struct reader *reader, bool is_float)
{
    uint32_t bits = word_at(reader, 0);
    if (is_float ? bits != 16 && bits != 32 && bits != 64 : bits < 2 || bits > 64)
        reject(reader, "%u-bit numbers are not supported", bits);
    if (!is_float)
        return integer_type(reader, bits);
    if (bits == 16)
        return LLVMHalfTypeInContext(reader->context);
    return bits == 32 ? LLVMFloatTypeInContext(reader->context) : LLVMDoubleTypeInContext(reader->context);
}

/* The type that operand `index` names, as a part of `whole`. */
static const struct type *take_part(struct reader *reader, struct type *whole, unsigned index)
{
    const struct type *part = type_of(reader, word_at(reader, index));
    sized(reader, part);
    whole->has_volatile_part |= part->has_volatile_part;
    if (part->depth >= whole->depth)
        whole->depth = part->depth + 1;
    if (whole->depth > MAX_BRACKET_DEPTH)
        reject(reader, "types are nested past the limit");
    return part;
}

static LLVMTypeRef vector_type(struct reader *reader, struct type *type)
{
    type->element = take_part(reader, type, 0);
    uint32_t count = word_at(reader, 1);
    if (count != 2 && count != 3 && count != 4 && count != 8 && count != 16)
        reject(reader, "a vector cannot have %u components", count);
    require(reader, ir_is_integer(type->element->llvm) || is_float(type->element->llvm));
    return LLVMVectorType(type->element->llvm, count);
}

static LLVMTypeRef array_type(struct reader *reader, struct type *type)
{
    type->element = take_part(reader, type, 0);
    uint64_t size = LLVMABISizeOfType(LLVMGetModuleDataLayout(reader->module), type->element->stored);
    uint64_t length = constant_at(reader, 1);
    if (size && length > (1ULL << MAX_OBJECT_SIZE_BITS) / size)
        reject(reader, "the array is too large");
    return LLVMArrayType2(type->element->stored, length);
}

static LLVMTypeRef struct_type(struct reader *reader, struct type *type)
{
    unsigned count = reader->current->count;
    LLVMTypeRef *members = ARENA_NEW(reader->job->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++) {
        members[i] = take_part(reader, type, i)->stored;
        type->has_volatile_part |= is_volatile_member(reader, type, i);
    }
    LLVMTypeRef llvm = LLVMStructCreateNamed(reader->context, "struct");
    LLVMStructSetBody(llvm, members, count,
                      find_decoration(reader, reader->current->result, SpvDecorationCPacked) != NULL);
    if (LLVMABISizeOfType(LLVMGetModuleDataLayout(reader->module), llvm) >> MAX_OBJECT_SIZE_BITS)
        reject(reader, "the struct is too large");
    return llvm;
}

static LLVMTypeRef function_type(struct reader *reader)
{
    unsigned count = reader->current->count - 1;
    LLVMTypeRef *parameters = ARENA_NEW(reader->job->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        parameters[i] = sized(reader, type_of(reader, word_at(reader, i + 1)));
    const struct type *result = type_of(reader, word_at(reader, 0));
    return LLVMFunctionType(kind_of(result) == SpvOpTypeVoid ? result->llvm : sized(reader, result),
                            parameters, count, false);
}

static const char *image_name(struct reader *reader)
{
    enum { DIMENSIONS = 1, DEPTH, ARRAYED, MULTISAMPLED, ACCESS = 7 };
    static const char *const shapes[] = {
        [SpvDim1D] = "1d", [SpvDim2D] = "2d", [SpvDim3D] = "3d", [SpvDimBuffer] = "1d_buffer"};
    static const char *const accesses[] = {[SpvAccessQualifierReadOnly] = "ro",
                                           [SpvAccessQualifierWriteOnly] = "wo",
                                           [SpvAccessQualifierReadWrite] = "rw"};
    uint32_t shape = word_at(reader, DIMENSIONS);
    uint32_t access = reader->current->count > ACCESS ? word_at(reader, ACCESS) : SpvAccessQualifierReadOnly;
    if (shape > SpvDimBuffer || !shapes[shape] || word_at(reader, MULTISAMPLED) ||
        access > SpvAccessQualifierReadWrite || (word_at(reader, ARRAYED) && shape > SpvDim2D) ||
        (word_at(reader, DEPTH) == 1 && shape != SpvDim2D))
        reject(reader, "this kind of image is not supported");
    return job_format(reader->job, "image%s%s%s_%s", shapes[shape], word_at(reader, ARRAYED) ? "_array" : "",
                      word_at(reader, DEPTH) == 1 ? "_depth" : "", accesses[access]);
}

static LLVMTypeRef handle(struct reader *reader, struct type *type, const char *name)
{
    type->handle_name = name;
    return LLVMPointerTypeInContext(reader->context,
                                    kind_of(type) == SpvOpTypeImage ? SPACE_CONSTANT : SPACE_GLOBAL);
}

/* An image with its sampler. */
static LLVMTypeRef sampled_image_type(struct reader *reader, struct type *type)
{
    type->element = take_part(reader, type, 0);
    require(reader, kind_of(type->element) == SpvOpTypeImage);
    LLVMTypeRef parts[] = {type->element->llvm, LLVMPointerTypeInContext(reader->context, SPACE_GLOBAL)};
    return LLVMStructTypeInContext(reader->context, parts, 2, false);
}

static LLVMTypeRef translate_type(struct reader *reader, struct type *type)
{
    switch (reader->current->opcode) {
    case SpvOpTypeVoid:
        return LLVMVoidTypeInContext(reader->context);
    case SpvOpTypeBool:
        return integer_type(reader, 1);
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return number_type(reader, reader->current->opcode == SpvOpTypeFloat);
    case SpvOpTypeVector:
        return vector_type(reader, type);
    case SpvOpTypeArray:
        return array_type(reader, type);
    case SpvOpTypeStruct:
        return struct_type(reader, type);
    case SpvOpTypeOpaque:
        return LLVMStructCreateNamed(reader->context, "opaque");
    case SpvOpTypePointer:
        type->element = type_of(reader, word_at(reader, 1));
        return pointer_type(reader, word_at(reader, 0));
    case SpvOpTypeFunction:
        return function_type(reader);
    case SpvOpTypeSampledImage:
        return sampled_image_type(reader, type);
    case SpvOpTypeImage:
        return handle(reader, type, image_name(reader));
    case SpvOpTypeSampler:
        return handle(reader, type, "sampler");
    case SpvOpTypeEvent:
        return handle(reader, type, "event");
    case SpvOpTypeDeviceEvent:
        return handle(reader, type, "clkevent");
    case SpvOpTypeQueue:
        return handle(reader, type, "queue");
    case SpvOpTypeReserveId:
        return handle(reader, type, "reserveid");
    case SpvOpTypePipe:
        return handle(reader, type, "pipe");
    default:
        return NULL;
    }
}

/* The pointer has its address space at once, and its element when it is declared again. */
static void declare_forward_pointer(struct reader *reader)
{
    const struct instruction *definition = definition_of(reader, word_at(reader, 0));
    struct entity *entity = entity_of(reader, definition->result);
    if (definition->opcode != SpvOpTypePointer)
        reject(reader, "%%%u is not a pointer type", definition->result);
    if (entity->type)
        return;
    entity->type = ARENA_NEW(reader->job->arena, struct type, 1);
    *entity->type =
        (struct type){.definition = definition, .llvm = pointer_type(reader, definition->operands[0])};
    entity->type->stored = entity->type->llvm;
}

bool declare_type(struct reader *reader)
{
    if (reader->current->opcode == SpvOpTypeForwardPointer) {
        declare_forward_pointer(reader);
        return true;
    }
    struct type type = {.definition = reader->current};
    type.llvm = translate_type(reader, &type);
    if (!type.llvm)
        return false;
    bool holds_booleans = ir_element_type(type.llvm) == integer_type(reader, 1);
    type.stored = holds_booleans ? shaped_like(integer_type(reader, 8), type.llvm) : type.llvm;
    struct entity *entity = entity_of(reader, reader->current->result);
    if (!entity->type)
        entity->type = ARENA_NEW(reader->job->arena, struct type, 1);
    *entity->type = type;
    return true;
}

bool is_volatile_member(struct reader *reader, const struct type *composite, uint32_t index)
{
    return search_decorations(&reader->parsed, composite->definition->result, index, SpvDecorationVolatile,
                              NULL);
}

const struct type *constituent_type(struct reader *reader, const struct type *composite, uint64_t index)
{
    if (kind_of(composite) == SpvOpTypeArray || kind_of(composite) == SpvOpTypeVector)
        return composite->element;
    if (kind_of(composite) != SpvOpTypeStruct || index >= composite->definition->count)
        reject(reader, "an index names no member");
    return type_of(reader, composite->definition->operands[index]);
}
