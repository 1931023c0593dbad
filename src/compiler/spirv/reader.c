/* Looks up ids and operands. The module may not have passed the validator, so nothing here takes an id's
 * kind or an operand's presence on trust. */
#include "compiler/bridge/module.h"
#include "compiler/program/limits.h"
#include "compiler/spirv/translate.h"
#include <string.h>

void reject(struct reader *reader, const char *format, ...)
{
    job_log(reader->job, "error: %s: ", instruction_text(reader->job, reader->current));
    va_list arguments;
    va_start(arguments, format);
    job_log_list(reader->job, format, arguments);
    va_end(arguments);
    job_log(reader->job, "\n");
    longjmp(reader->escape, 1);
}

void require(struct reader *reader, bool types_fit)
{
    if (!types_fit)
        reject(reader, "the types of the operands and the result do not fit");
}

struct entity *entity_of(struct reader *reader, uint32_t id)
{
    struct entity *entity = map_get(&reader->entities, id_key(id));
    if (!entity) {
        entity = ARENA_NEW(reader->job->arena, struct entity, 1);
        *entity = (struct entity){.name = ""};
        map_put(&reader->entities, id_key(id), entity);
    }
    return entity;
}

const struct instruction *definition_of(struct reader *reader, uint32_t id)
{
    const struct instruction *definition = map_get(&reader->parsed.definitions, id_key(id));
    if (!definition)
        reject(reader, "%%%u is not defined", id);
    return definition;
}

const struct type *type_of(struct reader *reader, uint32_t id)
{
    const struct type *type = entity_of(reader, id)->type;
    if (!type)
        reject(reader, "%%%u is not a type", id);
    return type;
}

/* Built-in variables, and constant operations that do not fold, are computed at the start of each function
 * that uses them. Outside one, an instruction stands in. NULL for any other id. */
static LLVMValueRef compute_at_entry(struct reader *reader, const struct instruction *definition)
{
    const uint32_t *variable = definition->opcode == SpvOpVariable
                                   ? find_decoration(reader, definition->result, SpvDecorationBuiltIn)
                                   : NULL;
    if (!variable && !entity_of(reader, definition->result)->is_deferred)
        return NULL;
    const struct type *type = type_of(reader, definition->type);
    if (!reader->function)
        return LLVMBuildFreeze(reader->builder, LLVMGetPoison(sized(reader, type)), "");
    if (++reader->deferred_depth > MAX_BRACKET_DEPTH)
        reject(reader, "constant operations are nested past the limit");
    const struct instruction *user = reader->current;
    LLVMBasicBlockRef resumed = LLVMGetInsertBlock(reader->builder);
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(reader->function);
    LLVMPositionBuilderBefore(reader->builder, LLVMGetBasicBlockTerminator(entry));
    reader->current = variable ? user : definition;
    LLVMValueRef value =
        variable ? copy_builtin_variable(reader, type, *variable) : translate_constant(reader);
    reader->current = user;
    if (!--reader->deferred_depth)
        LLVMPositionBuilderAtEnd(reader->builder, resumed);
    return value;
}

static struct value value_of(struct reader *reader, uint32_t id)
{
    struct entity *entity = entity_of(reader, id);
    const struct instruction *definition = definition_of(reader, id);
    LLVMValueRef value = entity->value;
    if (!value || (entity->owner && entity->owner != reader->function)) {
        value = compute_at_entry(reader, definition);
        entity->value = reader->function ? value : NULL;
        entity->owner = reader->function;
    }
    if (!value || definition->opcode == SpvOpFunction)
        reject(reader, "%%%u is not a value that can be used here", id);
    return (struct value){value, type_of(reader, definition->type)};
}

const uint32_t *find_decoration(struct reader *reader, uint32_t id, SpvDecoration decoration)
{
    return search_decorations(&reader->parsed, id, NO_MEMBER, decoration, NULL);
}

bool has_parameter_attribute(struct reader *reader, uint32_t id, SpvFunctionParameterAttribute attribute)
{
    return search_decorations(&reader->parsed, id, NO_MEMBER, SpvDecorationFuncParamAttr,
                              &(uint32_t){attribute});
}

uint32_t word_at(struct reader *reader, unsigned index)
{
    if (index >= reader->current->count)
        reject(reader, "an operand is missing");
    return reader->current->operands[index];
}

struct value value_at(struct reader *reader, unsigned index)
{
    return value_of(reader, word_at(reader, index));
}

LLVMValueRef llvm_at(struct reader *reader, unsigned index)
{
    return value_at(reader, index).llvm;
}

static uint64_t constant_of(struct reader *reader, uint32_t id)
{
    LLVMValueRef value = entity_of(reader, id)->value;
    if (!value || !LLVMIsAConstantInt(value))
        reject(reader, "%%%u must be an integer constant", id);
    return bridge_constant_bits(value);
}

uint64_t constant_at(struct reader *reader, unsigned index)
{
    return constant_of(reader, word_at(reader, index));
}

uint64_t stated_number(struct reader *reader, uint32_t id, SpvDecoration as_literal, SpvDecoration as_id)
{
    const uint32_t *literal = find_decoration(reader, id, as_literal);
    const uint32_t *constant = find_decoration(reader, id, as_id);
    return constant ? constant_of(reader, *constant) : literal ? *literal : 0;
}

uint32_t stated_alignment(struct reader *reader, uint32_t id)
{
    uint64_t alignment = stated_number(reader, id, SpvDecorationAlignment, SpvDecorationAlignmentId);
    alignment &= -alignment; /* Clang writes 128 as a negative byte */
    if (alignment > MAX_INITIALIZED_DATA_BYTES)
        reject(reader, "the alignment is too large");
    return alignment;
}

struct value pointer_at(struct reader *reader, unsigned index)
{
    struct value pointer = value_at(reader, index);
    if (kind_of(pointer.type) != SpvOpTypePointer || !pointer.type->element)
        reject(reader, "%%%u must be a pointer", word_at(reader, index));
    return pointer;
}

struct value *values_from(struct reader *reader, unsigned first)
{
    struct value *values = ARENA_NEW(reader->job->arena, struct value, reader->current->count + 1);
    for (unsigned i = first; i < reader->current->count; i++)
        values[i - first] = value_at(reader, i);
    return values;
}

LLVMTypeRef result_type(struct reader *reader)
{
    if (!reader->current->type)
        return LLVMVoidTypeInContext(reader->context);
    const struct type *type = type_of(reader, reader->current->type);
    return kind_of(type) == SpvOpTypeVoid ? type->llvm : sized(reader, type);
}

SpvOp kind_of(const struct type *type)
{
    return type ? type->definition->opcode : SpvOpNop;
}

LLVMTypeRef sized(struct reader *reader, const struct type *type)
{
    if (!type || !LLVMTypeIsSized(type->llvm))
        reject(reader, "a type has no size");
    return type->llvm;
}

LLVMTypeRef stored_type(struct reader *reader, const struct type *type)
{
    sized(reader, type);
    return type->stored;
}

LLVMValueRef to_stored(struct reader *reader, LLVMValueRef value, const struct type *type)
{
    require(reader, LLVMTypeOf(value) == type->llvm);
    return type->stored == type->llvm ? value : LLVMBuildZExt(reader->builder, value, type->stored, "");
}

LLVMValueRef from_stored(struct reader *reader, LLVMValueRef value, const struct type *type)
{
    return type->stored == type->llvm ? value : is_nonzero(reader, value);
}

unsigned string_words(const uint32_t *string)
{
    return strlen((const char *)string) / sizeof *string + 1;
}

LLVMTypeRef integer_type(struct reader *reader, unsigned bits)
{
    return LLVMIntTypeInContext(reader->context, bits);
}

LLVMValueRef integer(struct reader *reader, unsigned bits, uint64_t value)
{
    return LLVMConstInt(integer_type(reader, bits), bits < 64 ? value & ((1ULL << bits) - 1) : value, false);
}

LLVMTypeRef shaped_like(LLVMTypeRef element, LLVMTypeRef model)
{
    return ir_is_vector(model) ? LLVMVectorType(element, ir_element_count(model)) : element;
}

LLVMValueRef splat(struct reader *reader, LLVMValueRef scalar, LLVMTypeRef type)
{
    require(reader, LLVMTypeOf(scalar) == ir_element_type(type));
    if (!ir_is_vector(type))
        return scalar;
    LLVMValueRef first =
        LLVMBuildInsertElement(reader->builder, LLVMGetPoison(type), scalar, integer(reader, 32, 0), "");
    return LLVMBuildShuffleVector(reader->builder, first, LLVMGetPoison(type),
                                  LLVMConstNull(shaped_like(integer_type(reader, 32), type)), "");
}

static LLVMTypeRef checked_integers(struct reader *reader, LLVMValueRef value)
{
    if (!ir_is_integer(ir_element_type(LLVMTypeOf(value))))
        reject(reader, "an operand must be an integer");
    return LLVMTypeOf(value);
}

LLVMValueRef resize(struct reader *reader, LLVMValueRef value, unsigned bits)
{
    LLVMTypeRef type = shaped_like(integer_type(reader, bits), checked_integers(reader, value));
    return LLVMBuildIntCast2(reader->builder, value, type, false, "");
}

LLVMValueRef in_space(struct reader *reader, LLVMValueRef pointer, enum address_space space)
{
    if (!ir_is_pointer(LLVMTypeOf(pointer)))
        reject(reader, "an operand must be a pointer");
    return LLVMBuildPointerCast(reader->builder, pointer, LLVMPointerTypeInContext(reader->context, space),
                                "");
}

LLVMValueRef unfolded(struct reader *reader, LLVMValueRef operand)
{
    return reader->function && LLVMIsAConstant(operand) ? LLVMBuildFreeze(reader->builder, operand, "")
                                                        : operand;
}

LLVMValueRef is_nonzero(struct reader *reader, LLVMValueRef value)
{
    return LLVMBuildICmp(reader->builder, LLVMIntNE, value, LLVMConstNull(checked_integers(reader, value)),
                         "");
}

LLVMValueRef spill(struct reader *reader, LLVMValueRef value)
{
    LLVMValueRef variable = ir_build_variable(reader->builder, LLVMTypeOf(value));
    LLVMBuildStore(reader->builder, value, variable);
    return variable;
}

bool is_float(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

LLVMValueRef with_fast_math(struct reader *reader, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || !LLVMCanValueUseFastMathFlags(value))
        return value;
    const uint32_t *decoration =
        find_decoration(reader, reader->current->result, SpvDecorationFPFastMathMode);
    uint32_t mode = decoration ? *decoration : 0;
    LLVMFastMathFlags flags = reader->fast_math |
                              (mode & SpvFPFastMathModeNotNaNMask ? LLVMFastMathNoNaNs : 0) |
                              (mode & SpvFPFastMathModeNotInfMask ? LLVMFastMathNoInfs : 0) |
                              (mode & SpvFPFastMathModeNSZMask ? LLVMFastMathNoSignedZeros : 0) |
                              (mode & SpvFPFastMathModeAllowRecipMask ? LLVMFastMathAllowReciprocal : 0) |
                              (mode & SpvFPFastMathModeFastMask ? LLVMFastMathAll : 0);
    if (find_decoration(reader, reader->current->result, SpvDecorationNoContraction))
        flags &= ~LLVMFastMathAllowContract;
    LLVMSetFastMathFlags(value, flags);
    return value;
}
