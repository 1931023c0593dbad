/* What the work-items of a work-group or sub-group do together. */
#include "compiler/spirv/builtins.h"
#include "compiler/spirv/translate.h"
#include <string.h>

static const struct fold {
    const char *name, *signature;
    SpvOp uniform, non_uniform;
} folds[] = {
    {"add", "su", SpvOpGroupIAdd, SpvOpGroupNonUniformIAdd},
    {"add", "su", SpvOpGroupFAdd, SpvOpGroupNonUniformFAdd},
    {"min", "su", SpvOpGroupFMin, SpvOpGroupNonUniformFMin},
    {"min", "su", SpvOpGroupSMin, SpvOpGroupNonUniformSMin},
    {"min", "u", SpvOpGroupUMin, SpvOpGroupNonUniformUMin},
    {"max", "su", SpvOpGroupFMax, SpvOpGroupNonUniformFMax},
    {"max", "su", SpvOpGroupSMax, SpvOpGroupNonUniformSMax},
    {"max", "u", SpvOpGroupUMax, SpvOpGroupNonUniformUMax},
    {"mul", "su", SpvOpGroupIMulKHR, SpvOpGroupNonUniformIMul},
    {"mul", "su", SpvOpGroupFMulKHR, SpvOpGroupNonUniformFMul},
    {"and", "su", SpvOpGroupBitwiseAndKHR, SpvOpGroupNonUniformBitwiseAnd},
    {"or", "su", SpvOpGroupBitwiseOrKHR, SpvOpGroupNonUniformBitwiseOr},
    {"xor", "su", SpvOpGroupBitwiseXorKHR, SpvOpGroupNonUniformBitwiseXor},
    {"logical_and", "su", SpvOpGroupLogicalAndKHR, SpvOpGroupNonUniformLogicalAnd},
    {"logical_or", "su", SpvOpGroupLogicalOrKHR, SpvOpGroupNonUniformLogicalOr},
    {"logical_xor", "su", SpvOpGroupLogicalXorKHR, SpvOpGroupNonUniformLogicalXor},
    {0},
};

/* These take the operands that follow the scope. */
static const struct exchange {
    const char *name, *signature;
    SpvOp opcode;
} exchanges[] = {
    {"all", "s", SpvOpGroupAll},
    {"any", "s", SpvOpGroupAny},
    {"elect", "s", SpvOpGroupNonUniformElect},
    {"non_uniform_all", "s", SpvOpGroupNonUniformAll},
    {"non_uniform_any", "s", SpvOpGroupNonUniformAny},
    {"non_uniform_all_equal", "s", SpvOpGroupNonUniformAllEqual},
    {"non_uniform_broadcast", "su", SpvOpGroupNonUniformBroadcast},
    {"broadcast_first", "s", SpvOpGroupNonUniformBroadcastFirst},
    {"ballot", "s", SpvOpGroupNonUniformBallot},
    {"inverse_ballot", "u", SpvOpGroupNonUniformInverseBallot},
    {"ballot_bit_extract", "u", SpvOpGroupNonUniformBallotBitExtract},
    {"ballot_find_lsb", "u", SpvOpGroupNonUniformBallotFindLSB},
    {"ballot_find_msb", "u", SpvOpGroupNonUniformBallotFindMSB},
    {"shuffle", "su", SpvOpGroupNonUniformShuffle},
    {"shuffle_xor", "su", SpvOpGroupNonUniformShuffleXor},
    {"shuffle_up", "su", SpvOpGroupNonUniformShuffleUp},
    {"shuffle_down", "su", SpvOpGroupNonUniformShuffleDown},
    {0},
};

const char *group_at(struct reader *reader, unsigned index)
{
    uint64_t scope = constant_at(reader, index);
    if (scope != SpvScopeWorkgroup && scope != SpvScopeSubgroup)
        reject(reader, "the execution scope must be Workgroup or Subgroup");
    return scope == SpvScopeWorkgroup ? "work_group" : "sub_group";
}

/* A boolean is an int in OpenCL C, and so is what it finds in a ballot. */
static LLVMValueRef call_on_scalars(struct reader *reader, const char *name, const char *signature,
                                    LLVMTypeRef type, struct value *arguments, unsigned count)
{
    LLVMTypeRef bit = integer_type(reader, 1);
    if (count && LLVMTypeOf(arguments[0].llvm) == bit)
        arguments[0] = number(resize(reader, arguments[0].llvm, 32));
    bool gives_int = type == bit || (ir_is_integer(type) && strstr(name, "ballot_"));
    LLVMValueRef result =
        call_builtin(reader, name, signature, gives_int ? integer_type(reader, 32) : type, arguments, count);
    if (type == bit)
        return is_nonzero(reader, result);
    return gives_int ? resize(reader, result, LLVMGetIntTypeWidth(type)) : result;
}

/* A work-group's builtins take nothing narrower than an int. The value goes in its high bits, where an
 * identity such as INT_MAX is also that of the narrow type. Only a product needs the low ones. */
static LLVMValueRef call_on_widened(struct reader *reader, const char *name, const char *signature,
                                    LLVMTypeRef type, struct value *arguments, unsigned count)
{
    unsigned bits = ir_is_integer(type) ? LLVMGetIntTypeWidth(type) : 0;
    if (!has_prefix(name, "work_group") || (bits != 8 && bits != 16) || !count ||
        LLVMTypeOf(arguments[0].llvm) != type)
        return call_on_scalars(reader, name, signature, type, arguments, count);
    LLVMValueRef shift = integer(reader, 32, strstr(name, "_mul") ? 0 : 32 - bits);
    arguments[0] = number(LLVMBuildShl(reader->builder, resize(reader, arguments[0].llvm, 32), shift, ""));
    LLVMValueRef wide = call_on_scalars(reader, name, signature, integer_type(reader, 32), arguments, count);
    return resize(reader, LLVMBuildLShr(reader->builder, wide, shift, ""), bits);
}

/* Where the first argument is a vector of the result's type, this takes one element at a time. */
static LLVMValueRef call_group(struct reader *reader, const char *name, const char *signature,
                               struct value *arguments, unsigned count)
{
    LLVMTypeRef type = result_type(reader);
    if (!count || !ir_is_vector(type) || LLVMTypeOf(arguments[0].llvm) != type)
        return call_on_widened(reader, name, signature, type, arguments, count);
    LLVMValueRef vector = arguments[0].llvm;
    LLVMValueRef result = LLVMGetPoison(type);
    for (unsigned i = 0; i < ir_element_count(type); i++) {
        LLVMValueRef index = integer(reader, 32, i);
        arguments[0] = number(LLVMBuildExtractElement(reader->builder, vector, index, ""));
        LLVMValueRef element =
            call_on_widened(reader, name, signature, ir_element_type(type), arguments, count);
        result = LLVMBuildInsertElement(reader->builder, result, element, index, "");
    }
    return result;
}

/* The operands from `first` on are a value and then lane numbers, which are uints in OpenCL C. */
static LLVMValueRef call_in_group(struct reader *reader, const char *name, const char *signature,
                                  unsigned first)
{
    struct value *arguments = values_from(reader, first);
    unsigned count = reader->current->count - first;
    for (unsigned i = 1; i < count; i++)
        arguments[i] = number(resize(reader, arguments[i].llvm, 32));
    return call_group(reader, job_format(reader->job, "%s_%s", group_at(reader, 0), name), signature,
                      arguments, count);
}

static SpvGroupOperation operation_of(struct reader *reader)
{
    if (word_at(reader, 1) > SpvGroupOperationClusteredReduce)
        reject(reader, "this group operation is not supported");
    return word_at(reader, 1);
}

static LLVMValueRef fold_values(struct reader *reader, const struct fold *fold)
{
    static const char *const operations[] = {"reduce", "scan_inclusive", "scan_exclusive",
                                             "clustered_reduce"};
    SpvGroupOperation operation = operation_of(reader);

    /* For a sub-group, the non-uniform builtins do all that the others do, for more types. */
    bool is_non_uniform =
        constant_at(reader, 0) == SpvScopeSubgroup && operation != SpvGroupOperationClusteredReduce;
    const char *name = job_format(reader->job, "%s%s_%s", is_non_uniform ? "non_uniform_" : "",
                                  operations[operation], fold->name);
    return call_in_group(reader, name, fold->signature, 2);
}

static LLVMValueRef count_ballot(struct reader *reader)
{
    static const char *const names[] = {"ballot_bit_count", "ballot_inclusive_scan", "ballot_exclusive_scan",
                                        "ballot_clustered"};
    return call_in_group(reader, names[operation_of(reader)], "u", 2);
}

/* A work-group's source is one, two or three local ids. */
static LLVMValueRef broadcast(struct reader *reader)
{
    if (constant_at(reader, 0) != SpvScopeWorkgroup)
        return call_in_group(reader, "broadcast", "su", 1);
    LLVMValueRef ids = resize(reader, llvm_at(reader, 2), 64);
    unsigned count = ir_element_count(LLVMTypeOf(ids));
    struct value arguments[4] = {value_at(reader, 1), number(ids)};
    for (unsigned i = 0; count > 1 && i < count && i < 3; i++)
        arguments[1 + i] = number(LLVMBuildExtractElement(reader->builder, ids, integer(reader, 32, i), ""));
    return call_group(reader, "work_group_broadcast", "su", arguments, count > 3 ? 4 : 1 + count);
}

static void require_work_group(struct reader *reader)
{
    if (constant_at(reader, 0) != SpvScopeWorkgroup)
        reject(reader, "the execution scope must be Workgroup");
}

static LLVMValueRef start_copy(struct reader *reader)
{
    require_work_group(reader);
    struct value arguments[] = {pointer_at(reader, 1), pointer_at(reader, 2),
                                number(resize(reader, llvm_at(reader, 3), 64)),
                                number(resize(reader, llvm_at(reader, 4), 64)), value_at(reader, 5)};
    return call_builtin(reader, "async_work_group_strided_copy", "uUu", result_type(reader), arguments, 5);
}

static LLVMValueRef wait_for_copies(struct reader *reader)
{
    require_work_group(reader);
    struct value arguments[] = {value_at(reader, 1), generic_pointer(reader, pointer_at(reader, 2))};
    return call_builtin(reader, "wait_group_events", "s", result_type(reader), arguments, 2);
}

static LLVMValueRef move_block(struct reader *reader, bool reads, const char *signature)
{
    static const char *const suffixes[] = {[1] = "uc", [2] = "us", [4] = "ui", [8] = "ul"};
    LLVMTypeRef type = reads ? result_type(reader) : LLVMTypeOf(llvm_at(reader, reader->current->count - 1));
    if (!ir_is_integer(ir_element_type(type)) || !suffixes[LLVMGetIntTypeWidth(ir_element_type(type)) / 8])
        reject(reader, "the data must be integers of 8, 16, 32 or 64 bits");
    const char *name = job_format(reader->job, "intel_sub_group_block_%s_%s%.0u", reads ? "read" : "write",
                                  suffixes[LLVMGetIntTypeWidth(ir_element_type(type)) / 8],
                                  ir_is_vector(type) ? ir_element_count(type) : 0);
    return forward_to_builtin(reader, name, signature, 0);
}

static LLVMValueRef read_clock(struct reader *reader)
{
    const char *scope = constant_at(reader, 0) == SpvScopeDevice ? "device" : group_at(reader, 0);
    const char *name =
        job_format(reader->job, "clock_read_%s%s", ir_is_vector(result_type(reader)) ? "hilo_" : "", scope);
    return forward_to_builtin(reader, name, "", 1);
}

static LLVMValueRef translate_intel(struct reader *reader)
{
    switch (reader->current->opcode) {
    case SpvOpSubgroupShuffleINTEL:
        return forward_to_builtin(reader, "intel_sub_group_shuffle", "u", 0);
    case SpvOpSubgroupShuffleDownINTEL:
        return forward_to_builtin(reader, "intel_sub_group_shuffle_down", "u", 0);
    case SpvOpSubgroupShuffleUpINTEL:
        return forward_to_builtin(reader, "intel_sub_group_shuffle_up", "u", 0);
    case SpvOpSubgroupShuffleXorINTEL:
        return forward_to_builtin(reader, "intel_sub_group_shuffle_xor", "u", 0);
    case SpvOpSubgroupBlockReadINTEL:
        return move_block(reader, true, "U");
    case SpvOpSubgroupBlockWriteINTEL:
        return move_block(reader, false, "u");
    case SpvOpSubgroupImageBlockReadINTEL:
        return move_block(reader, true, "s");
    case SpvOpSubgroupImageBlockWriteINTEL:
        return move_block(reader, false, "ssu");
    default:
        return NULL;
    }
}

LLVMValueRef translate_group(struct reader *reader)
{
    SpvOp opcode = reader->current->opcode;
    for (const struct fold *fold = folds; fold->name; fold++)
        if (opcode == fold->uniform || opcode == fold->non_uniform)
            return fold_values(reader, fold);
    for (const struct exchange *exchange = exchanges; exchange->name; exchange++)
        if (opcode == exchange->opcode)
            return call_in_group(reader, exchange->name, exchange->signature, 1);
    switch (opcode) {
    case SpvOpGroupBroadcast:
        return broadcast(reader);
    case SpvOpGroupNonUniformBallotBitCount:
        return count_ballot(reader);
    case SpvOpGroupNonUniformRotateKHR:
        return call_in_group(reader, reader->current->count > 3 ? "clustered_rotate" : "rotate", "ssu", 1);
    case SpvOpGroupAsyncCopy:
        return start_copy(reader);
    case SpvOpGroupWaitEvents:
        return wait_for_copies(reader);
    case SpvOpReadClockKHR:
        return read_clock(reader);
    default:
        return translate_intel(reader);
    }
}
