/* Device-side enqueue, as the calls that Clang makes for blocks. */
#include "compiler/spirv/builtins.h"
#include "compiler/spirv/translate.h"

/* A block's literal starts with its size and alignment. The parameter follows at its own alignment. */
enum { LITERAL_HEADER_BYTES = 16, MAX_PARAMETER_BYTES = 1 << 20 };

struct block {
    LLVMValueRef kernel, literal; /* generic pointers */
};

static LLVMValueRef make_block_kernel(struct reader *reader, LLVMValueRef invoke, uint64_t offset)
{
    unsigned count = LLVMCountParams(invoke);
    LLVMTypeRef *types = ARENA_NEW(reader->job->arena, LLVMTypeRef, count + 1);
    LLVMValueRef *arguments = ARENA_NEW(reader->job->arena, LLVMValueRef, count + 1);
    LLVMGetParamTypes(LLVMGlobalGetValueType(invoke), types);
    if (count == 0 || !ir_is_pointer(types[0]))
        reject(reader, "the invoked function's first parameter must be a pointer");
    enum address_space space = LLVMGetPointerAddressSpace(types[0]);
    types[0] = LLVMPointerTypeInContext(reader->context, SPACE_GENERIC);
    LLVMValueRef kernel =
        LLVMAddFunction(reader->module, "block_invoke_kernel",
                        LLVMFunctionType(LLVMVoidTypeInContext(reader->context), types, count, false));
    LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
    LLVMSetLinkage(kernel, LLVMInternalLinkage);
    LLVMGetParams(kernel, arguments);
    LLVMBasicBlockRef resumed = LLVMGetInsertBlock(reader->builder);
    LLVMPositionBuilderAtEnd(reader->builder, LLVMAppendBasicBlockInContext(reader->context, kernel, ""));
    arguments[0] =
        in_space(reader, ir_build_offset(reader->builder, arguments[0], integer(reader, 64, offset)), space);
    LLVMBuildCall2(reader->builder, LLVMGlobalGetValueType(invoke), invoke, arguments, count, "");
    LLVMBuildRetVoid(reader->builder);
    LLVMPositionBuilderAtEnd(reader->builder, resumed);
    return kernel;
}

/* From the operands Invoke, Param, Param Size and Param Align. */
static struct block block_at(struct reader *reader, unsigned first)
{
    uint64_t size = constant_at(reader, first + 2);
    uint64_t alignment = constant_at(reader, first + 3);
    if (size > MAX_PARAMETER_BYTES || alignment > LAUNCH_ALIGNMENT || (alignment & (alignment - 1)))
        reject(reader, "the parameter's size or alignment is out of range");
    uint64_t offset = alignment > LITERAL_HEADER_BYTES ? alignment : LITERAL_HEADER_BYTES;
    LLVMValueRef literal =
        ir_build_variable(reader->builder, LLVMArrayType2(integer_type(reader, 8), offset + size));
    LLVMSetAlignment(literal, offset);
    LLVMBuildStore(reader->builder, integer(reader, 64, offset << 32 | (offset + size)), literal);
    LLVMBuildMemCpy(reader->builder, ir_build_offset(reader->builder, literal, integer(reader, 64, offset)),
                    1, pointer_at(reader, first + 1).llvm, 1, integer(reader, 64, size));
    LLVMValueRef kernel = make_block_kernel(reader, function_of(reader, word_at(reader, first)), offset);
    return (struct block){in_space(reader, kernel, SPACE_GENERIC), in_space(reader, literal, SPACE_GENERIC)};
}

/* Producers differ in whether they pass a range, or a size, or its address. */
static LLVMValueRef direct_value_at(struct reader *reader, unsigned index)
{
    struct value value = value_at(reader, index);
    if (kind_of(value.type) != SpvOpTypePointer)
        return value.llvm;
    return LLVMBuildLoad2(reader->builder, sized(reader, value.type->element), value.llvm, "");
}

static LLVMValueRef events_at(struct reader *reader, unsigned index)
{
    return in_space(reader, llvm_at(reader, index), SPACE_GENERIC);
}

static LLVMValueRef enqueue_kernel(struct reader *reader)
{
    enum { QUEUE, FLAGS, RANGE, EVENT_COUNT, WAIT_LIST, EVENT, INVOKE, LOCAL_SIZES = INVOKE + 4 };
    struct block block = block_at(reader, INVOKE);
    unsigned count = reader->current->count - LOCAL_SIZES;
    LLVMValueRef sizes = ir_build_variable(reader->builder, LLVMArrayType2(integer_type(reader, 64), count));
    for (unsigned i = 0; i < count; i++)
        LLVMBuildStore(reader->builder, resize(reader, direct_value_at(reader, LOCAL_SIZES + i), 64),
                       ir_build_offset(reader->builder, sizes, integer(reader, 64, i * sizeof(uint64_t))));
    LLVMValueRef arguments[] = {
        llvm_at(reader, QUEUE),
        llvm_at(reader, FLAGS),
        spill(reader, direct_value_at(reader, RANGE)),
        llvm_at(reader, EVENT_COUNT),
        events_at(reader, WAIT_LIST),
        events_at(reader, EVENT),
        block.kernel,
        block.literal,
        integer(reader, 32, count),
        sizes,
    };
    return call_plain(reader, "__enqueue_kernel_events_varargs", integer_type(reader, 32), arguments,
                      COUNT_OF(arguments));
}

static LLVMValueRef query_block(struct reader *reader, const char *question, unsigned invoke, bool has_range)
{
    struct block block = block_at(reader, invoke);
    LLVMValueRef arguments[] = {has_range ? spill(reader, direct_value_at(reader, 0)) : NULL, block.kernel,
                                block.literal};
    return call_plain(reader, job_format(reader->job, "__get_kernel_%s_impl", question),
                      integer_type(reader, 32), arguments + !has_range, 2 + has_range);
}

static LLVMValueRef count_sub_groups(struct reader *reader)
{
    LLVMValueRef limit = query_block(reader, "work_group_size", 0, false);
    LLVMValueRef size = query_block(reader, "preferred_work_group_size_multiple", 0, false);
    LLVMValueRef last = LLVMBuildSub(reader->builder, limit, integer(reader, 32, 1), "");
    return LLVMBuildAdd(reader->builder, LLVMBuildUDiv(reader->builder, last, size, ""),
                        integer(reader, 32, 1), "");
}

/* 0 if no group has that many. */
static LLVMValueRef size_for_sub_groups(struct reader *reader)
{
    LLVMBuilderRef builder = reader->builder;
    LLVMValueRef limit = query_block(reader, "work_group_size", 1, false);
    LLVMValueRef size = query_block(reader, "preferred_work_group_size_multiple", 1, false);
    LLVMValueRef count = llvm_at(reader, 0);
    require(reader, LLVMTypeOf(count) == LLVMTypeOf(size));
    LLVMValueRef fits =
        LLVMBuildICmp(builder, LLVMIntULE, count, LLVMBuildUDiv(builder, limit, size, ""), "");
    return LLVMBuildSelect(builder, fits, LLVMBuildMul(builder, count, size, ""), integer(reader, 32, 0), "");
}

/* An ndrange_t is the number of dimensions, and three each of offsets, global sizes and local sizes. */
static LLVMValueRef build_range(struct reader *reader)
{
    static const unsigned operand_of_member[] = {2, 0, 1};
    LLVMTypeRef triple = LLVMArrayType2(integer_type(reader, 64), 3);
    LLVMTypeRef members[] = {integer_type(reader, 32), triple, triple, triple};
    LLVMTypeRef type = LLVMStructTypeInContext(reader->context, members, 4, false);
    LLVMValueRef range = spill(reader, LLVMConstNull(type));
    LLVMTypeRef sizes = LLVMTypeOf(direct_value_at(reader, 0));
    bool is_array = LLVMGetTypeKind(sizes) == LLVMArrayTypeKind;
    uint64_t dimensions = is_array ? LLVMGetArrayLength2(sizes) : 1;
    require(reader,
            dimensions <= 3 && (is_array ? LLVMGetElementType(sizes) : sizes) == integer_type(reader, 64));
    LLVMBuildStore(reader->builder, integer(reader, 32, dimensions), range);
    for (unsigned i = 0; i < 3; i++)
        LLVMBuildStore(reader->builder, direct_value_at(reader, operand_of_member[i]),
                       LLVMBuildStructGEP2(reader->builder, type, range, i + 1, ""));
    return LLVMBuildLoad2(reader->builder, sized(reader, type_of(reader, reader->current->type)), range, "");
}

static LLVMValueRef enqueue_marker(struct reader *reader)
{
    struct value arguments[] = {value_at(reader, 0), value_at(reader, 1),
                                generic_pointer(reader, pointer_at(reader, 2)),
                                generic_pointer(reader, pointer_at(reader, 3))};
    return call_builtin(reader, "enqueue_marker", "uuUu", result_type(reader), arguments, 4);
}

static LLVMValueRef capture_profile(struct reader *reader)
{
    LLVMValueRef arguments[] = {llvm_at(reader, 0), llvm_at(reader, 1),
                                in_space(reader, llvm_at(reader, 2), SPACE_GLOBAL)};
    return call_plain(reader, "_Z28capture_event_profiling_info12ocl_clkeventiPU3AS1v", result_type(reader),
                      arguments, 3);
}

LLVMValueRef translate_enqueue(struct reader *reader)
{
    switch (reader->current->opcode) {
    case SpvOpEnqueueKernel:
        return enqueue_kernel(reader);
    case SpvOpEnqueueMarker:
        return enqueue_marker(reader);
    case SpvOpBuildNDRange:
        return build_range(reader);
    case SpvOpGetKernelWorkGroupSize:
        return query_block(reader, "work_group_size", 0, false);
    case SpvOpGetKernelPreferredWorkGroupSizeMultiple:
        return query_block(reader, "preferred_work_group_size_multiple", 0, false);
    case SpvOpGetKernelNDrangeSubGroupCount:
        return query_block(reader, "sub_group_count_for_ndrange", 1, true);
    case SpvOpGetKernelNDrangeMaxSubGroupSize:
        return query_block(reader, "max_sub_group_size_for_ndrange", 1, true);
    case SpvOpGetKernelMaxNumSubgroups:
        return count_sub_groups(reader);
    case SpvOpGetKernelLocalSizeForSubgroupCount:
        return size_for_sub_groups(reader);
    case SpvOpGetDefaultQueue:
        return forward_to_builtin(reader, "get_default_queue", "s", 0);
    case SpvOpCreateUserEvent:
        return forward_to_builtin(reader, "create_user_event", "s", 0);
    case SpvOpIsValidEvent:
        return forward_to_builtin(reader, "is_valid_event", "s", 0);
    case SpvOpRetainEvent:
        return forward_to_builtin(reader, "retain_event", "s", 0);
    case SpvOpReleaseEvent:
        return forward_to_builtin(reader, "release_event", "s", 0);
    case SpvOpSetUserEventStatus:
        return forward_to_builtin(reader, "set_user_event_status", "s", 0);
    case SpvOpCaptureEventProfilingInfo:
        return capture_profile(reader);
    default:
        return NULL;
    }
}
