#include "compiler/vectorize/wide/cross_lane.h"
#include "compiler/vectorize/wide/lanes.h"
#include <sys/param.h>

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

/* Folds each lane with the one whose number differs by the bit `distance`. The farthest go first, so that
 * a vector of several registers shrinks to one before anything is shuffled. */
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
    for (unsigned distance = ir_element_count(LLVMTypeOf(vector)) / 2; distance > 0; distance /= 2)
        vector = combine_partners(builder, operation, vector, distance);
    return vector;
}

/* Once a step has made the halves of a register equal, one of them can work for another vector. Each lane
 * meets the same partners as in `lanes_reduce`. */
static void reduce_pair(struct widener *widener, enum vector_operation operation, LLVMValueRef pair[2])
{
    LLVMBuilderRef builder = widener->builder;
    unsigned lanes = widener->lanes;
    uint64_t bytes = LLVMStoreSizeOfType(widener->unit->layout, ir_element_type(LLVMTypeOf(pair[0])));
    unsigned half = MIN(lanes, unit_isa(widener->unit)->register_bytes / bytes) / 2;
    for (unsigned distance = lanes / 2; distance > half; distance /= 2)
        for (unsigned v = 0; v < 2; v++)
            pair[v] = combine_partners(builder, operation, pair[v], distance);
    int halves[2][MAX_LANES], sources[MAX_LANES];
    for (unsigned i = 0; i < 2 * half; i++) {
        halves[0][i] = (int)(i / half * lanes + i % half);
        halves[1][i] = halves[0][i] + (int)half;
    }
    LLVMValueRef both =
        lanes_combine(builder, operation, lanes_shuffle(builder, pair[0], pair[1], halves[0], 2 * half),
                      lanes_shuffle(builder, pair[0], pair[1], halves[1], 2 * half));
    for (unsigned distance = half / 2; distance > 0; distance /= 2)
        both = combine_partners(builder, operation, both, distance);
    for (unsigned v = 0; v < 2; v++) {
        for (unsigned i = 0; i < lanes; i++)
            sources[i] = (int)(v * (half + i % half));
        pair[v] = lanes_shuffle(builder, both, NULL, sources, lanes);
    }
}

/* The size need not be known to this variant. 0 stands for the whole vector. */
static LLVMValueRef reduce_clusters(struct widener *widener, enum vector_operation operation,
                                    LLVMValueRef vector, LLVMValueRef size)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef last = LLVMBuildSub(builder, size, ir_integer(LLVMTypeOf(size), 1), "");
    for (unsigned distance = widener->lanes / 2; distance > 0; distance /= 2) {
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

static LLVMValueRef scan_inclusively(LLVMBuilderRef builder, enum vector_operation operation,
                                     LLVMValueRef vector, LLVMValueRef identity)
{
    for (unsigned distance = 1; distance < ir_element_count(LLVMTypeOf(vector)); distance *= 2)
        vector = lanes_combine(builder, operation, shift_up(builder, vector, identity, distance), vector);
    return vector;
}

LLVMValueRef lanes_scan(LLVMBuilderRef builder, enum vector_operation operation, LLVMValueRef vector,
                        LLVMValueRef identity)
{
    return shift_up(builder, scan_inclusively(builder, operation, vector, identity), identity, 1);
}

/* Turns the bits of reals into signed integers in the same order, and back. */
static LLVMValueRef reorder_negatives(LLVMBuilderRef builder, LLVMValueRef bits)
{
    LLVMTypeRef type = LLVMTypeOf(bits);
    LLVMValueRef signs =
        LLVMBuildAShr(builder, bits, ir_integer(type, LLVMGetIntTypeWidth(ir_element_type(type)) - 1), "");
    return LLVMBuildXor(builder, bits, LLVMBuildLShr(builder, signs, ir_integer(type, 1), ""), "");
}

/* Without NaNs, which the identity replaces, each step is one instruction on integers instead of five. */
static LLVMValueRef scan_real_extremes(struct widener *widener, enum vector_operation operation,
                                       LLVMValueRef vector, LLVMValueRef identity)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef type = LLVMTypeOf(vector);
    unsigned width = (unsigned)LLVMSizeOfTypeInBits(widener->unit->layout, ir_element_type(type));
    LLVMTypeRef keys = LLVMVectorType(LLVMIntTypeInContext(widener->unit->context, width), widener->lanes);
    vector = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealORD, vector, vector, ""), vector,
                             identity, "");
    LLVMValueRef scanned = scan_inclusively(
        builder, operation, reorder_negatives(builder, LLVMBuildBitCast(builder, vector, keys, "")),
        reorder_negatives(builder, LLVMBuildBitCast(builder, identity, keys, "")));
    return LLVMBuildBitCast(builder, reorder_negatives(builder, scanned), type, "");
}

static LLVMValueRef build_scan(struct widener *widener, LLVMValueRef call, LLVMValueRef vector,
                               LLVMValueRef identity)
{
    enum vector_operation operation = ir_constant_operand(call, 2);
    if ((operation == VECTOR_MIN || operation == VECTOR_MAX) && !ir_is_integer(LLVMTypeOf(call)))
        vector = scan_real_extremes(widener, operation, vector, identity);
    else
        vector = scan_inclusively(widener->builder, operation, vector, identity);
    return ir_constant_operand(call, 3) ? vector : shift_up(widener->builder, vector, identity, 1);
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
        return build_scan(widener, call, values, second);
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
    bool is_in_pairs = ir_calls_prefix(call, CALL_REDUCE) && LLVMIsNull(LLVMGetOperand(call, 3)) &&
                       widener->lanes > 1 && widener->vectors % 2 == 0;
    for (unsigned v = 0; v < widener->vectors; v++)
        wide->vectors.at[v] = is_in_pairs
                                  ? wide_select(widener, widener->mask.at[v], first.at[v], second.at[v])
                                  : build_primitive(widener, call, v, first.at[v], second.at[v]);
    for (unsigned v = 0; is_in_pairs && v < widener->vectors; v += 2)
        reduce_pair(widener, ir_constant_operand(call, 2), &wide->vectors.at[v]);
}
