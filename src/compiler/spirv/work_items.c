/* Built-in variables. A function that names one gets a private copy, filled from the work-item functions
 * at its start. That serves loads, access chains and casts alike, and folds to the calls that are used. */
#include "compiler/spirv/builtins.h"
#include "compiler/spirv/translate.h"

enum query_form { PER_DIMENSION, SIZE, COUNT, MASK };

static const struct query {
    const char *function;
    SpvBuiltIn variable;
    enum query_form form;
} queries[] = {
    {"get_global_id", SpvBuiltInGlobalInvocationId, PER_DIMENSION},
    {"get_local_id", SpvBuiltInLocalInvocationId, PER_DIMENSION},
    {"get_group_id", SpvBuiltInWorkgroupId, PER_DIMENSION},
    {"get_global_size", SpvBuiltInGlobalSize, PER_DIMENSION},
    {"get_local_size", SpvBuiltInWorkgroupSize, PER_DIMENSION},
    {"get_enqueued_local_size", SpvBuiltInEnqueuedWorkgroupSize, PER_DIMENSION},
    {"get_num_groups", SpvBuiltInNumWorkgroups, PER_DIMENSION},
    {"get_global_offset", SpvBuiltInGlobalOffset, PER_DIMENSION},
    {"get_global_linear_id", SpvBuiltInGlobalLinearId, SIZE},
    {"get_local_linear_id", SpvBuiltInLocalInvocationIndex, SIZE},
    {"get_work_dim", SpvBuiltInWorkDim, COUNT},
    {"get_sub_group_size", SpvBuiltInSubgroupSize, COUNT},
    {"get_max_sub_group_size", SpvBuiltInSubgroupMaxSize, COUNT},
    {"get_num_sub_groups", SpvBuiltInNumSubgroups, COUNT},
    {"get_enqueued_num_sub_groups", SpvBuiltInNumEnqueuedSubgroups, COUNT},
    {"get_sub_group_id", SpvBuiltInSubgroupId, COUNT},
    {"get_sub_group_local_id", SpvBuiltInSubgroupLocalInvocationId, COUNT},
    {"get_sub_group_eq_mask", SpvBuiltInSubgroupEqMask, MASK},
    {"get_sub_group_ge_mask", SpvBuiltInSubgroupGeMask, MASK},
    {"get_sub_group_gt_mask", SpvBuiltInSubgroupGtMask, MASK},
    {"get_sub_group_le_mask", SpvBuiltInSubgroupLeMask, MASK},
    {"get_sub_group_lt_mask", SpvBuiltInSubgroupLtMask, MASK},
    {0},
};

static LLVMValueRef call_query(struct reader *reader, const struct query *query)
{
    LLVMTypeRef size = integer_type(reader, 64);
    LLVMTypeRef count = integer_type(reader, 32);
    if (query->form != PER_DIMENSION) {
        LLVMTypeRef type = query->form == SIZE    ? size
                           : query->form == COUNT ? count
                                                  : LLVMVectorType(count, 4);
        return call_builtin(reader, query->function, "", type, NULL, 0);
    }
    LLVMValueRef vector = LLVMGetPoison(LLVMVectorType(size, 3));
    for (unsigned i = 0; i < 3; i++) {
        struct value dimension = number(integer(reader, 32, i));
        vector = LLVMBuildInsertElement(reader->builder, vector,
                                        call_builtin(reader, query->function, "u", size, &dimension, 1),
                                        dimension.llvm, "");
    }
    return vector;
}

LLVMValueRef copy_builtin_variable(struct reader *reader, const struct type *pointer, SpvBuiltIn variable)
{
    const struct query *query = queries;
    while (query->function && query->variable != variable)
        query++;
    if (!query->function)
        reject(reader, "built-in variable %u is not supported", variable);
    require(reader, kind_of(pointer) == SpvOpTypePointer);
    LLVMTypeRef element = ir_element_type(sized(reader, pointer->element));
    if (!ir_is_integer(element))
        reject(reader, "built-in variable %u must hold integers", variable);
    LLVMValueRef value = resize(reader, call_query(reader, query), LLVMGetIntTypeWidth(element));
    if (LLVMTypeOf(value) != pointer->element->llvm)
        reject(reader, "built-in variable %u has the wrong type", variable);
    return in_space(reader, spill(reader, value), LLVMGetPointerAddressSpace(pointer->llvm));
}
