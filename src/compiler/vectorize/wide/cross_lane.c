#include "compiler/vectorize/wide/cross_lane.h"
#include "compiler/vectorize/wide/lanes.h"

LLVMValueRef lanes_combine(LLVMBuilderRef builder, enum vector_operation operation, LLVMValueRef a,
                           LLVMValueRef b)
{
    /* Unlike `minnum`, these say which zero they give. */
    static const char *const extremes[][2] = {
        [VECTOR_MIN] = {"llvm.minimumnum", "llvm.smin"},
        [VECTOR_MAX] = {"llvm.maximumnum", "llvm.smax"},
        [VECTOR_UNSIGNED_MIN] = {"llvm.minimumnum", "llvm.umin"},
        [VECTOR_UNSIGNED_MAX] = {"llvm.maximumnum", "llvm.umax"},
    };
    bool is_integer = ir_is_integer(ir_element_type(LLVMTypeOf(a)));
    switch (operation) {
    case VECTOR_ADD:
        return LLVMBuildBinOp(builder, is_integer ? LLVMAdd : LLVMFAdd, a, b, "");
    case VECTOR_MUL:
        return LLVMBuildBinOp(builder, is_integer ? LLVMMul : LLVMFMul, a, b, "");
    case VECTOR_AND:
        return LLVMBuildAnd(builder, a, b, "");
    case VECTOR_OR:
        return LLVMBuildOr(builder, a, b, "");
    case VECTOR_XOR:
        return LLVMBuildXor(builder, a, b, "");
    default:
        return ir_build_intrinsic(builder, extremes[operation][is_integer], LLVMTypeOf(a),
                                  (LLVMValueRef[]){a, b}, 2);
    }
}

/* Folds each lane with the one whose number differs by the bit `distance`. */
static LLVMValueRef combine_partners(LLVMBuilderRef builder, enum vector_operation operation,
                                     LLVMValueRef vector, unsigned distance)
{
    unsigned lanes = ir_element_count(LLVMTypeOf(vector));
    int partners[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        partners[i] = (int)(i ^ distance);
    return lanes_combine(builder, operation, vector, lanes_shuffle(builder, vector, NULL, partners, lanes));
}

LLVMValueRef lanes_reduce(LLVMBuilderRef builder, enum vector_operation operation, LLVMValueRef vector)
{
    for (unsigned distance = 1; distance < ir_element_count(LLVMTypeOf(vector)); distance *= 2)
        vector = combine_partners(builder, operation, vector, distance);
    return vector;
}

/* The size need not be known to this variant. 0 stands for the whole vector. */
static LLVMValueRef reduce_clusters(struct widener *widener, enum vector_operation operation,
                                    LLVMValueRef vector, LLVMValueRef size)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef last = LLVMBuildSub(builder, size, ir_integer(LLVMTypeOf(size), 1), "");
    for (unsigned distance = 1; distance < widener->lanes; distance *= 2) {
        LLVMValueRef is_inside =
            LLVMBuildICmp(builder, LLVMIntUGE, last, ir_integer(LLVMTypeOf(size), distance), "");
        vector =
            wide_select(widener, is_inside, combine_partners(builder, operation, vector, distance), vector);
    }
    return vector;
}

static LLVMValueRef shift_up(LLVMBuilderRef builder, LLVMValueRef vector, LLVMValueRef filler,
                             unsigned distance)
{
    unsigned lanes = ir_element_count(LLVMTypeOf(vector));
    int sources[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        sources[i] = (int)(lanes + i - distance);
    return lanes_shuffle(builder, filler, vector, sources, lanes);
}

LLVMValueRef lanes_scan(LLVMBuilderRef builder, enum vector_operation operation, LLVMValueRef vector,
                        LLVMValueRef identity)
{
    for (unsigned distance = 1; distance < ir_element_count(LLVMTypeOf(vector)); distance *= 2)
        vector = lanes_combine(builder, operation, shift_up(builder, vector, identity, distance), vector);
    return shift_up(builder, vector, identity, 1);
}

/* The back end knows this pattern as a permute by a vector of indices. */
static LLVMValueRef build_permute(struct widener *widener, LLVMValueRef vector, LLVMValueRef sources)
{
    LLVMBuilderRef builder = widener->builder;
    sources = LLVMBuildAnd(builder, LLVMBuildFreeze(builder, sources, ""),
                           ir_integer(LLVMTypeOf(sources), widener->lanes - 1), "");
    LLVMValueRef result = vector = LLVMBuildFreeze(builder, vector, "");
    for (unsigned i = 0; i < widener->lanes; i++)
        result =
            lanes_insert(builder, result,
                         LLVMBuildExtractElement(builder, vector, lanes_extract(builder, sources, i), ""), i);
    return result;
}

static LLVMValueRef build_primitive(struct widener *widener, LLVMValueRef call, unsigned vector,
                                    LLVMValueRef first, LLVMValueRef second)
{
    LLVMValueRef mask = widener->mask.at[vector];
    LLVMBuilderRef builder = widener->builder;
    if (ir_calls(call, CALL_BALLOT))
        return wide_splat(widener,
                          LLVMBuildZExt(builder, mask_bits(builder, mask_where(builder, mask, first)),
                                        LLVMTypeOf(call), ""));
    if (ir_calls_prefix(call, CALL_SHUFFLE)) /* an inactive lane gives 0 */
        return build_permute(widener, wide_select(widener, mask, first, LLVMConstNull(LLVMTypeOf(first))),
                             second);
    LLVMValueRef values = wide_select(widener, mask, first, second);
    if (ir_calls_prefix(call, CALL_SCAN))
        return lanes_scan(builder, ir_constant_operand(call, 2), values, second);
    return reduce_clusters(widener, ir_constant_operand(call, 2), values,
                           wide_vectors(widener, LLVMGetOperand(call, 3)).at[vector]);
}

void widen_cross_lane(struct widener *widener, LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call);
    if (ir_calls_prefix(call, CALL_VECTOR_BARRIER)) {
        LLVMBuildFence(widener->builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
        return;
    }
    struct vectors first = wide_vectors(widener, LLVMGetOperand(call, 0));
    struct vectors second = count > 1 ? wide_vectors(widener, LLVMGetOperand(call, 1)) : first;
    struct wide *wide = wide_define(widener, call);
    for (unsigned v = 0; v < widener->vectors; v++)
        wide->vectors.at[v] = build_primitive(widener, call, v, first.at[v], second.at[v]);
}
