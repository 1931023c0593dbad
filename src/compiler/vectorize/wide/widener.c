#include "compiler/vectorize/wide/widener.h"
#include "compiler/bridge/edit.h"
#include "compiler/vectorize/wide/lanes.h"

struct wide *wide_define(struct widener *widener, LLVMValueRef instruction)
{
    struct wide *wide = ARENA_NEW(widener->unit->arena, struct wide, 1);
    map_put(&widener->values, instruction, wide);
    return wide;
}

void wide_define_vectors(struct widener *widener, LLVMValueRef instruction, const struct vectors *vectors)
{
    wide_define(widener, instruction)->vectors = *vectors;
}

LLVMValueRef wide_base(struct widener *widener, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) && !LLVMIsAArgument(value))
        return value;
    return ((struct wide *)map_get(&widener->values, value))->base;
}

LLVMValueRef wide_holds(struct widener *widener, LLVMValueRef value)
{
    if (shape_of(widener->shapes, value)->kind != SHAPE_GUESSED)
        return ir_bool(widener->unit->context, true);
    return ((struct wide *)map_get(&widener->values, value))->holds;
}

struct vectors wide_spread(struct widener *widener, LLVMValueRef base, const struct shape *shape)
{
    struct vectors spread = {0};
    bool is_pointer = ir_is_pointer(LLVMTypeOf(base));
    LLVMTypeRef offset_type = is_pointer ? LLVMInt64TypeInContext(widener->unit->context) : LLVMTypeOf(base);
    LLVMValueRef splat = wide_splat(widener, base);
    for (unsigned v = 0; v < widener->vectors; v++) {
        spread.at[v] = splat;
        if (!shape->offsets)
            continue;
        LLVMValueRef offsets =
            lanes_constant(offset_type, shape->offsets + (size_t)v * widener->lanes, widener->lanes);
        spread.at[v] = is_pointer ? ir_build_offset(widener->builder, base, offsets)
                                  : LLVMBuildAdd(widener->builder, splat, offsets, "");
    }
    return spread;
}

struct vectors wide_vectors(struct widener *widener, LLVMValueRef value)
{
    const struct shape *shape = shape_of(widener->shapes, value);
    if (shape_needs_vectors(shape))
        return ((struct wide *)map_get(&widener->values, value))->vectors;
    return wide_spread(widener, wide_base(widener, value), shape);
}

unsigned member_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind:
        return LLVMGetVectorSize(type);
    case LLVMArrayTypeKind:
        return LLVMGetArrayLength2(type);
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(type);
    default:
        return 0;
    }
}

LLVMTypeRef member_type(LLVMTypeRef type, unsigned index)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                       : LLVMGetElementType(type);
}

LLVMValueRef member_extract(LLVMBuilderRef builder, LLVMValueRef whole, unsigned index)
{
    for (; LLVMIsAInsertValueInst(whole) && LLVMGetNumIndices(whole) == 1; whole = LLVMGetOperand(whole, 0))
        if (LLVMGetIndices(whole)[0] == index)
            return LLVMGetOperand(whole, 1);
    return ir_is_vector(LLVMTypeOf(whole)) ? lanes_extract(builder, whole, index)
                                           : LLVMBuildExtractValue(builder, whole, index, "");
}

LLVMValueRef member_insert(LLVMBuilderRef builder, LLVMValueRef whole, LLVMValueRef member, unsigned index)
{
    return ir_is_vector(LLVMTypeOf(whole)) ? lanes_insert(builder, whole, member, index)
                                           : LLVMBuildInsertValue(builder, whole, member, index, "");
}

LLVMTypeRef wide_type(const struct widener *widener, LLVMTypeRef type)
{
    unsigned count = member_count(type);
    if (ir_is_scalar(type))
        return LLVMVectorType(type, widener->lanes);
    LLVMTypeRef *members = ARENA_NEW(widener->unit->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        members[i] = wide_type(widener, member_type(type, i));
    return LLVMStructTypeInContext(widener->unit->context, members, count, false);
}

LLVMValueRef wide_splat(struct widener *widener, LLVMValueRef scalar)
{
    unsigned count = member_count(LLVMTypeOf(scalar));
    if (ir_is_scalar(LLVMTypeOf(scalar)))
        return lanes_splat(widener->builder, scalar, widener->lanes);
    LLVMValueRef splat = LLVMGetPoison(wide_type(widener, LLVMTypeOf(scalar)));
    for (unsigned i = 0; i < count; i++)
        splat = member_insert(widener->builder, splat,
                              wide_splat(widener, member_extract(widener->builder, scalar, i)), i);
    return splat;
}

LLVMValueRef wide_select(struct widener *widener, LLVMValueRef mask, LLVMValueRef chosen,
                         LLVMValueRef otherwise)
{
    LLVMBuilderRef builder = widener->builder;
    if (mask_is_full(mask))
        return chosen;
    if (ir_is_vector(LLVMTypeOf(chosen)))
        return LLVMBuildSelect(builder, mask, chosen, otherwise, "");
    LLVMValueRef result = chosen;
    for (unsigned i = 0; i < member_count(LLVMTypeOf(chosen)); i++) {
        LLVMValueRef member = wide_select(widener, mask, member_extract(builder, chosen, i),
                                          member_extract(builder, otherwise, i));
        result = member_insert(builder, result, member, i);
    }
    return result;
}

struct choice choice_begin(struct widener *widener, LLVMValueRef condition)
{
    LLVMBasicBlockRef first = ir_add_block(widener->builder);
    struct choice choice = {ir_add_block(widener->builder), ir_add_block(widener->builder), NULL};
    widener->choice_count++;
    bridge_expect_successor(LLVMBuildCondBr(widener->builder, condition, first, choice.otherwise), 0);
    LLVMPositionBuilderAtEnd(widener->builder, first);
    return choice;
}

void choice_otherwise(struct widener *widener, struct choice *choice)
{
    choice->first_end = LLVMGetInsertBlock(widener->builder);
    LLVMBuildBr(widener->builder, choice->join);
    LLVMPositionBuilderAtEnd(widener->builder, choice->otherwise);
}

void choice_end(struct widener *widener, const struct choice *choice, const LLVMValueRef *first,
                LLVMValueRef *second, unsigned count)
{
    LLVMBasicBlockRef ends[] = {choice->first_end, LLVMGetInsertBlock(widener->builder)};
    LLVMBuildBr(widener->builder, choice->join);
    LLVMPositionBuilderAtEnd(widener->builder, choice->join);
    for (unsigned i = 0; i < count; i++) {
        if (!first[i])
            continue;
        LLVMValueRef results[] = {first[i], second[i]};
        second[i] = LLVMBuildPhi(widener->builder, LLVMTypeOf(first[i]), "");
        LLVMAddIncoming(second[i], results, ends, 2);
    }
}

LLVMValueRef access_like(LLVMValueRef original, LLVMValueRef access)
{
    bridge_copy_alias_facts(original, access);
    if (!LLVMIsACallInst(access)) {
        LLVMSetAlignment(access, 1);
        LLVMSetVolatile(access, LLVMGetVolatile(original));
    }
    return access;
}

LLVMValueRef widener_scratch(struct widener *widener)
{
    if (!widener->scratch)
        widener->scratch = ir_build_variable(
            widener->builder, LLVMVectorType(LLVMInt64TypeInContext(widener->unit->context), MAX_LANES));
    return widener->scratch;
}
