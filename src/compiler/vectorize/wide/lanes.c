#include "compiler/vectorize/wide/lanes.h"

static LLVMValueRef lane_index(LLVMBuilderRef builder, int lane)
{
    LLVMTypeRef type = LLVMInt32TypeInContext(LLVMGetBuilderContext(builder));
    return lane == ANY_LANE ? LLVMGetPoison(type) : ir_integer(type, lane);
}

LLVMValueRef lanes_constant(LLVMTypeRef element, const int64_t *values, unsigned count)
{
    LLVMValueRef constants[count];
    for (unsigned i = 0; i < count; i++)
        constants[i] = ir_integer(element, values[i]);
    return LLVMConstVector(constants, count);
}

LLVMValueRef lanes_splat(LLVMBuilderRef builder, LLVMValueRef scalar, unsigned count)
{
    LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), count));
    LLVMValueRef zeros = LLVMConstNull(LLVMVectorType(LLVMTypeOf(lane_index(builder, 0)), count));
    return LLVMBuildShuffleVector(builder, lanes_insert(builder, empty, scalar, 0), empty, zeros, "");
}

LLVMValueRef lanes_extract(LLVMBuilderRef builder, LLVMValueRef vector, unsigned lane)
{
    return LLVMBuildExtractElement(builder, vector, lane_index(builder, (int)lane), "");
}

LLVMValueRef lanes_insert(LLVMBuilderRef builder, LLVMValueRef vector, LLVMValueRef scalar, unsigned lane)
{
    return LLVMBuildInsertElement(builder, vector, scalar, lane_index(builder, (int)lane), "");
}

LLVMValueRef lanes_shuffle(LLVMBuilderRef builder, LLVMValueRef first, LLVMValueRef second,
                           const int *sources, unsigned count)
{
    LLVMValueRef indices[count];
    bool is_identity = count == ir_element_count(LLVMTypeOf(first));
    for (unsigned i = 0; i < count; i++) {
        indices[i] = lane_index(builder, sources[i]);
        is_identity &= sources[i] == (int)i || sources[i] == ANY_LANE;
    }
    if (is_identity)
        return first;
    second = second ? second : LLVMGetPoison(LLVMTypeOf(first));
    return LLVMBuildShuffleVector(builder, first, second, LLVMConstVector(indices, count), "");
}

LLVMValueRef lanes_slice(LLVMBuilderRef builder, LLVMValueRef vector, unsigned first, unsigned count)
{
    int sources[count];
    for (unsigned i = 0; i < count; i++)
        sources[i] = first + i < ir_element_count(LLVMTypeOf(vector)) ? (int)(first + i) : ANY_LANE;
    return lanes_shuffle(builder, vector, NULL, sources, count);
}

LLVMValueRef lanes_concatenate(LLVMBuilderRef builder, const LLVMValueRef *vectors, unsigned count)
{
    if (count == 1)
        return vectors[0];
    LLVMValueRef low = lanes_concatenate(builder, vectors, count / 2);
    LLVMValueRef high = lanes_concatenate(builder, vectors + count / 2, count / 2);
    unsigned length = 2 * ir_element_count(LLVMTypeOf(low));
    int sources[length];
    for (unsigned i = 0; i < length; i++)
        sources[i] = (int)i;
    return lanes_shuffle(builder, low, high, sources, length);
}

bool mask_is_full(LLVMValueRef mask)
{
    return mask == LLVMConstAllOnes(LLVMTypeOf(mask));
}

bool masks_are_full(const LLVMValueRef *masks, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (!mask_is_full(masks[i]))
            return false;
    return true;
}

LLVMValueRef mask_where(LLVMBuilderRef builder, LLVMValueRef mask, LLVMValueRef condition)
{
    if (mask_is_full(mask))
        return condition;
    return LLVMBuildSelect(builder, mask, condition, LLVMConstNull(LLVMTypeOf(mask)), "");
}

LLVMValueRef mask_bits(LLVMBuilderRef builder, LLVMValueRef mask)
{
    LLVMTypeRef bits =
        LLVMIntTypeInContext(LLVMGetBuilderContext(builder), ir_element_count(LLVMTypeOf(mask)));
    return LLVMBuildBitCast(builder, mask, bits, "");
}

LLVMValueRef mask_count(LLVMBuilderRef builder, LLVMValueRef mask)
{
    LLVMValueRef bits = mask_bits(builder, mask);
    return ir_build_intrinsic(builder, "llvm.ctpop", LLVMTypeOf(bits), &bits, 1);
}

LLVMValueRef mask_last_lane(LLVMBuilderRef builder, LLVMValueRef mask)
{
    LLVMValueRef bits = mask_bits(builder, mask);
    LLVMValueRef arguments[] = {bits, ir_bool(LLVMGetBuilderContext(builder), true)};
    LLVMValueRef after = ir_build_intrinsic(builder, "llvm.ctlz", LLVMTypeOf(bits), arguments, 2);
    return LLVMBuildSub(builder, ir_integer(LLVMTypeOf(bits), ir_element_count(LLVMTypeOf(mask)) - 1), after,
                        "");
}

static LLVMValueRef combined_bits(LLVMBuilderRef builder, LLVMOpcode opcode, const LLVMValueRef *masks,
                                  unsigned count)
{
    LLVMValueRef combined = masks[0];
    for (unsigned i = 1; i < count; i++)
        combined = LLVMBuildBinOp(builder, opcode, combined, masks[i], "");
    return mask_bits(builder, combined);
}

LLVMValueRef masks_any(LLVMBuilderRef builder, const LLVMValueRef *masks, unsigned count)
{
    return LLVMBuildIsNotNull(builder, combined_bits(builder, LLVMOr, masks, count), "");
}

LLVMValueRef masks_all(LLVMBuilderRef builder, const LLVMValueRef *masks, unsigned count)
{
    LLVMValueRef bits = combined_bits(builder, LLVMAnd, masks, count);
    return LLVMBuildICmp(builder, LLVMIntEQ, bits, LLVMConstAllOnes(LLVMTypeOf(bits)), "");
}
