#include "compiler/vectorize/all_inside.h"
#include "compiler/analysis/shape_algebra.h"
#include "compiler/vectorize/wide/lanes.h"

enum { OFFSET, LIMIT, LOW_BITS };

LLVMValueRef build_is_inside(LLVMBuilderRef builder, LLVMValueRef offset, LLVMValueRef limit,
                             LLVMValueRef low_bits)
{
    return LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntULT, offset, limit, ""),
                        LLVMBuildIsNull(builder, LLVMBuildAnd(builder, offset, low_bits, ""), ""), "");
}

static bool has_aligned_steps(const struct widener *widener, const struct shape *shape, uint64_t low_bits)
{
    for (unsigned i = 0; i < widener->lanes * widener->vectors; i++)
        if (shape_offset(shape, i) & low_bits)
            return false;
    return true;
}

/* Inactive items count too, so a tile at an edge may fail though none of its accesses does. */
static LLVMValueRef build_by_ends(struct widener *widener, LLVMValueRef call, const struct shape *shape)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef offset = LLVMGetOperand(call, OFFSET);
    LLVMTypeRef word = LLVMTypeOf(offset);
    LLVMValueRef least =
        LLVMBuildAdd(builder, wide_base(widener, offset),
                     ir_integer(word, shape_offset(shape, shape_extremes(widener->shapes, shape).least)), "");
    LLVMValueRef operands[] = {wide_base(widener, LLVMGetOperand(call, LIMIT)),
                               ir_integer(word, shape_span(widener->shapes, shape))};
    LLVMValueRef room = ir_build_intrinsic(builder, "llvm.usub.sat", word, operands, COUNT_OF(operands));
    LLVMValueRef is_inside = build_is_inside(builder, least, room, LLVMGetOperand(call, LOW_BITS));
    if (shape->kind == SHAPE_GUESSED)
        is_inside = LLVMBuildSelect(builder, wide_holds(widener, offset), is_inside,
                                    ir_bool(widener->unit->context, false), "");
    return is_inside;
}

static LLVMValueRef build_by_lanes(struct widener *widener, LLVMValueRef call)
{
    LLVMBuilderRef builder = widener->builder;
    struct vectors offsets = wide_vectors(widener, LLVMGetOperand(call, OFFSET));
    struct vectors limits = wide_vectors(widener, LLVMGetOperand(call, LIMIT));
    LLVMValueRef low_bits = wide_splat(widener, LLVMGetOperand(call, LOW_BITS)), misses[MAX_VECTORS];
    for (unsigned v = 0; v < widener->vectors; v++) {
        LLVMValueRef is_inside = build_is_inside(builder, offsets.at[v], limits.at[v], low_bits);
        misses[v] = mask_where(builder, widener->mask.at[v], LLVMBuildNot(builder, is_inside, ""));
    }
    return LLVMBuildNot(builder, masks_any(builder, misses, widener->vectors), "");
}

void widen_all_inside(struct widener *widener, LLVMValueRef call)
{
    const struct shape *shape = shape_of(widener->shapes, LLVMGetOperand(call, OFFSET));
    bool has_ends = shape_has_base(shape) && is_uniform(widener->shapes, LLVMGetOperand(call, LIMIT)) &&
                    has_aligned_steps(widener, shape, ir_constant_operand(call, LOW_BITS));
    LLVMValueRef answer = has_ends ? build_by_ends(widener, call, shape) : build_by_lanes(widener, call);
    wide_define(widener, call)->base = LLVMBuildFreeze(widener->builder, answer, "");
}
