/* Atomics, fences and barriers. Scopes and semantics need not be constants, so code translates them. */
#include "compiler/spirv/builtins.h"
#include "compiler/spirv/translate.h"

/* OpenCL C's values. */
enum { ORDER_RELAXED, ORDER_ACQUIRE = 2, ORDER_RELEASE, ORDER_ACQUIRE_RELEASE, ORDER_SEQUENTIAL };
enum { SCOPE_WORK_ITEM, SCOPE_WORK_GROUP, SCOPE_DEVICE, SCOPE_ALL_DEVICES, SCOPE_SUB_GROUP };
enum { FENCE_LOCAL = 1, FENCE_GLOBAL = 2, FENCE_IMAGE = 4 };

static const struct update {
    const char *name, *signature;
    SpvOp opcode;
} updates[] = {
    {"atomic_exchange_explicit", "asoc", SpvOpAtomicExchange},
    {"atomic_store_explicit", "asoc", SpvOpAtomicStore},
    {"atomic_fetch_add_explicit", "asoc", SpvOpAtomicIAdd},
    {"atomic_fetch_sub_explicit", "asoc", SpvOpAtomicISub},
    {"atomic_fetch_add_explicit", "asoc", SpvOpAtomicIIncrement},
    {"atomic_fetch_sub_explicit", "asoc", SpvOpAtomicIDecrement},
    {"atomic_fetch_min_explicit", "asoc", SpvOpAtomicSMin},
    {"atomic_fetch_max_explicit", "asoc", SpvOpAtomicSMax},
    {"atomic_fetch_min_explicit", "buoc", SpvOpAtomicUMin},
    {"atomic_fetch_max_explicit", "buoc", SpvOpAtomicUMax},
    {"atomic_fetch_and_explicit", "asoc", SpvOpAtomicAnd},
    {"atomic_fetch_or_explicit", "asoc", SpvOpAtomicOr},
    {"atomic_fetch_xor_explicit", "asoc", SpvOpAtomicXor},
    {"atomic_fetch_add_explicit", "asoc", SpvOpAtomicFAddEXT},
    {"atomic_fetch_min_explicit", "asoc", SpvOpAtomicFMinEXT},
    {"atomic_fetch_max_explicit", "asoc", SpvOpAtomicFMaxEXT},
    {0},
};

/* `then` if operand `index` has a bit of `mask`. */
static LLVMValueRef if_set(struct reader *reader, unsigned index, uint32_t mask, uint32_t then,
                           LLVMValueRef otherwise)
{
    if (LLVMTypeOf(llvm_at(reader, index)) != integer_type(reader, 32))
        reject(reader, "scopes and semantics must be 32-bit integers");
    LLVMValueRef bits = LLVMBuildAnd(reader->builder, llvm_at(reader, index), integer(reader, 32, mask), "");
    return LLVMBuildSelect(reader->builder, is_nonzero(reader, bits), integer(reader, 32, then), otherwise,
                           "");
}

static struct value order_at(struct reader *reader, unsigned index)
{
    LLVMValueRef order = integer(reader, 32, ORDER_RELAXED);
    order = if_set(reader, index, SpvMemorySemanticsAcquireMask, ORDER_ACQUIRE, order);
    order = if_set(reader, index, SpvMemorySemanticsReleaseMask, ORDER_RELEASE, order);
    order = if_set(reader, index, SpvMemorySemanticsAcquireReleaseMask, ORDER_ACQUIRE_RELEASE, order);
    return number(
        if_set(reader, index, SpvMemorySemanticsSequentiallyConsistentMask, ORDER_SEQUENTIAL, order));
}

static struct value fence_flags_at(struct reader *reader, unsigned index)
{
    LLVMValueRef none = integer(reader, 32, 0);
    LLVMValueRef local =
        if_set(reader, index, SpvMemorySemanticsWorkgroupMemoryMask | SpvMemorySemanticsSubgroupMemoryMask,
               FENCE_LOCAL, none);
    LLVMValueRef global =
        if_set(reader, index, SpvMemorySemanticsCrossWorkgroupMemoryMask, FENCE_GLOBAL, none);
    LLVMValueRef image = if_set(reader, index, SpvMemorySemanticsImageMemoryMask, FENCE_IMAGE, none);
    return number(LLVMBuildOr(reader->builder, LLVMBuildOr(reader->builder, local, global, ""), image, ""));
}

/* The widest scope is right for any that is not known yet. */
static struct value scope_at(struct reader *reader, unsigned index)
{
    static const uint32_t scopes[] = {[SpvScopeCrossDevice] = SCOPE_ALL_DEVICES,
                                      [SpvScopeDevice] = SCOPE_DEVICE,
                                      [SpvScopeWorkgroup] = SCOPE_WORK_GROUP,
                                      [SpvScopeSubgroup] = SCOPE_SUB_GROUP,
                                      [SpvScopeInvocation] = SCOPE_WORK_ITEM};
    bool is_known =
        LLVMIsAConstantInt(llvm_at(reader, index)) && constant_at(reader, index) <= SpvScopeInvocation;
    return number(integer(reader, 32, is_known ? scopes[constant_at(reader, index)] : SCOPE_ALL_DEVICES));
}

/* The library has no atomics on private memory. */
static struct value object(struct reader *reader)
{
    struct value pointer = pointer_at(reader, 0);
    return ir_pointer_space(pointer.llvm) == SPACE_PRIVATE ? generic_pointer(reader, pointer) : pointer;
}

static LLVMValueRef update(struct reader *reader, const struct update *kind)
{
    bool steps = kind->opcode == SpvOpAtomicIIncrement || kind->opcode == SpvOpAtomicIDecrement;
    require(reader, !steps || ir_is_integer(result_type(reader)));
    struct value operand = steps ? number(LLVMConstInt(result_type(reader), 1, false)) : value_at(reader, 3);
    struct value arguments[] = {object(reader), operand, order_at(reader, 2), scope_at(reader, 1)};
    return call_builtin(reader, kind->name, kind->signature, result_type(reader), arguments, 4);
}

static LLVMValueRef without_operand(struct reader *reader, const char *name)
{
    struct value arguments[] = {object(reader), order_at(reader, 2), scope_at(reader, 1)};
    return call_builtin(reader, name, "aoc", result_type(reader), arguments, 3);
}

static LLVMValueRef compare_exchange(struct reader *reader)
{
    struct value expected = {spill(reader, llvm_at(reader, 5)), pointer_at(reader, 0).type};
    struct value arguments[] = {object(reader),      generic_pointer(reader, expected),
                                value_at(reader, 4), order_at(reader, 2),
                                order_at(reader, 3), scope_at(reader, 1)};
    call_builtin(reader, "atomic_compare_exchange_strong_explicit", "assooc", integer_type(reader, 1),
                 arguments, 6);
    return LLVMBuildLoad2(reader->builder, LLVMTypeOf(llvm_at(reader, 5)), expected.llvm, "");
}

static LLVMValueRef barrier(struct reader *reader)
{
    struct value arguments[] = {fence_flags_at(reader, 2), scope_at(reader, 1)};
    return call_builtin(reader, job_format(reader->job, "%s_barrier", group_at(reader, 0)), "uc",
                        result_type(reader), arguments, 2);
}

static LLVMValueRef fence(struct reader *reader)
{
    struct value arguments[] = {fence_flags_at(reader, 1), order_at(reader, 1), scope_at(reader, 0)};
    return call_builtin(reader, "atomic_work_item_fence", "uoc", result_type(reader), arguments, 3);
}

LLVMValueRef translate_atomic(struct reader *reader)
{
    for (const struct update *kind = updates; kind->name; kind++)
        if (kind->opcode == reader->current->opcode)
            return update(reader, kind);
    switch (reader->current->opcode) {
    case SpvOpAtomicLoad:
        return without_operand(reader, "atomic_load_explicit");
    case SpvOpAtomicFlagTestAndSet:
        return without_operand(reader, "atomic_flag_test_and_set_explicit");
    case SpvOpAtomicFlagClear:
        return without_operand(reader, "atomic_flag_clear_explicit");
    case SpvOpAtomicCompareExchange:
    case SpvOpAtomicCompareExchangeWeak:
        return compare_exchange(reader);
    case SpvOpControlBarrier:
        return barrier(reader);
    case SpvOpMemoryBarrier:
        return fence(reader);
    default:
        return NULL;
    }
}
