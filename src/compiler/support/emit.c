#include "compiler/support/emit.h"
#include "compiler/bridge/analysis.h"
#include "compiler/bridge/edit.h"
#include <string.h>

LLVMValueRef ir_bool(LLVMContextRef context, bool value)
{
    return LLVMConstInt(LLVMInt1TypeInContext(context), value, false);
}

LLVMValueRef ir_integer(LLVMTypeRef type, uint64_t value)
{
    unsigned count = ir_element_count(type);
    LLVMValueRef elements[count];
    elements[0] = LLVMConstIntOfArbitraryPrecision(ir_element_type(type), 1, &value);
    for (unsigned i = 1; i < count; i++)
        elements[i] = elements[0];
    return ir_is_vector(type) ? LLVMConstVector(elements, count) : elements[0];
}

LLVMValueRef ir_int32(LLVMContextRef context, uint32_t value)
{
    return ir_integer(LLVMInt32TypeInContext(context), value);
}

LLVMValueRef ir_int64(LLVMContextRef context, uint64_t value)
{
    return ir_integer(LLVMInt64TypeInContext(context), value);
}

void ir_mark_pure(LLVMValueRef function)
{
    static const char *const attributes[] = {"memory", "nounwind", "willreturn", "speculatable"};
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        ir_add_attribute(function, LLVMAttributeFunctionIndex, attributes[i], 0);
}

LLVMValueRef ir_build_pure_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                                LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef call = ir_build_call(builder, name, result, arguments, count);
    ir_mark_pure(LLVMGetCalledValue(call));
    return call;
}

LLVMValueRef ir_read_variable(LLVMBuilderRef builder, LLVMValueRef variable)
{
    return LLVMBuildLoad2(builder, LLVMGetAllocatedType(variable), variable, "");
}

void ir_build_prefetch(LLVMBuilderRef builder, LLVMValueRef pointer, enum prefetch_kind kind)
{
    enum { INTO_OUTER_CACHES = 2, INTO_ALL_CACHES = 3, OF_DATA = 1 };
    LLVMContextRef context = LLVMGetBuilderContext(builder);
    LLVMTypeRef type = LLVMInt32TypeInContext(context);
    LLVMValueRef arguments[] = {
        pointer, ir_integer(type, kind == PREFETCH_TO_WRITE),
        ir_integer(type, kind == PREFETCH_FOR_LATER ? INTO_OUTER_CACHES : INTO_ALL_CACHES),
        ir_integer(type, OF_DATA)};
    ir_build_intrinsic(builder, "llvm.prefetch", LLVMVoidTypeInContext(context), arguments, 4);
}

LLVMBasicBlockRef ir_add_block(LLVMBuilderRef builder)
{
    return LLVMAppendBasicBlockInContext(LLVMGetBuilderContext(builder),
                                         LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)), "");
}

LLVMBasicBlockRef ir_continue_in_new_block(LLVMBuilderRef builder)
{
    LLVMBasicBlockRef block = ir_add_block(builder);
    LLVMBuildBr(builder, block);
    LLVMPositionBuilderAtEnd(builder, block);
    return block;
}

LLVMBasicBlockRef ir_open_before(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMBasicBlockRef before = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef after = bridge_split_block(instruction);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(builder, before);
    return after;
}

struct counted_loop ir_begin_loop(LLVMBuilderRef builder, LLVMValueRef start)
{
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder);
    ir_continue_in_new_block(builder);
    struct counted_loop loop = {LLVMBuildPhi(builder, LLVMTypeOf(start), "")};
    LLVMAddIncoming(loop.index, &start, &before, 1);
    return loop;
}

LLVMValueRef ir_end_loop(LLVMBuilderRef builder, const struct counted_loop *loop, LLVMValueRef step,
                         LLVMValueRef end)
{
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(builder);
    LLVMBasicBlockRef after = ir_add_block(builder);
    LLVMValueRef next = LLVMBuildNUWAdd(builder, loop->index, step, "");
    LLVMAddIncoming(loop->index, &next, &latch, 1);
    LLVMValueRef branch = LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, end, ""),
                                          LLVMGetInstructionParent(loop->index), after);
    LLVMPositionBuilderAtEnd(builder, after);
    return branch;
}

void ir_zero_undefined_operands(LLVMValueRef function)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
                LLVMValueRef operand = LLVMGetOperand(instruction, i);
                if (LLVMIsUndef(operand))
                    LLVMSetOperand(instruction, i, LLVMConstNull(LLVMTypeOf(operand)));
            }
}

LLVMValueRef ir_build_set_variable(LLVMBuilderRef builder, LLVMValueRef initial)
{
    LLVMValueRef variable = ir_build_variable(builder, LLVMTypeOf(initial));
    LLVMBuildStore(builder, initial, variable);
    return variable;
}

LLVMValueRef ir_incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from)
{
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != from)
        i++;
    return LLVMGetIncomingValue(phi, i);
}

static unsigned metadata_kind(LLVMValueRef instruction, const char *kind)
{
    return LLVMGetMDKindIDInContext(LLVMGetValueContext(instruction), kind, strlen(kind));
}

void ir_set_metadata(LLVMValueRef instruction, const char *kind, LLVMValueRef node)
{
    LLVMSetMetadata(instruction, metadata_kind(instruction, kind), node);
}

LLVMValueRef ir_metadata(LLVMValueRef instruction, const char *kind)
{
    return LLVMGetMetadata(instruction, metadata_kind(instruction, kind));
}

void ir_copy_metadata(LLVMValueRef from, LLVMValueRef to, const char *kind)
{
    ir_set_metadata(to, kind, ir_metadata(from, kind));
}

LLVMValueRef ir_access_pointer(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMStore:
        return LLVMGetOperand(instruction, 1);
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return LLVMGetOperand(instruction, 0);
    default:
        return NULL;
    }
}

void ir_set_access_pointer(LLVMValueRef access, LLVMValueRef pointer)
{
    LLVMSetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0, pointer);
}

LLVMTypeRef ir_access_type(LLVMValueRef access)
{
    if (LLVMIsALoadInst(access))
        return LLVMTypeOf(access);
    return LLVMTypeOf(LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 0 : 1));
}

bool ir_is_volatile(LLVMValueRef instruction)
{
    if (LLVMIsAMemIntrinsic(instruction))
        return ir_constant_operand(instruction, 3);
    return ir_access_pointer(instruction) && LLVMGetVolatile(instruction);
}

uint64_t ir_variable_size(LLVMTargetDataRef layout, LLVMValueRef variable)
{
    return LLVMABISizeOfType(layout, LLVMGetAllocatedType(variable)) *
           LLVMConstIntGetZExtValue(LLVMGetOperand(variable, 0));
}

bool ir_is_scalar(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind != LLVMVectorTypeKind && kind != LLVMArrayTypeKind && kind != LLVMStructTypeKind;
}

struct list ir_instructions(struct arena *arena, LLVMValueRef function)
{
    struct list instructions = {.arena = arena};
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            list_push(&instructions, instruction);
    return instructions;
}

LLVMValueRef ir_bound_call(LLVMValueRef call, uint64_t end)
{
    unsigned kind = ir_attribute_kind("range");
    unsigned width = LLVMGetIntTypeWidth(LLVMTypeOf(call));
    LLVMAddCallSiteAttribute(
        call, LLVMAttributeReturnIndex,
        LLVMCreateConstantRangeAttribute(LLVMGetValueContext(call), kind, width, &(uint64_t){0}, &end));
    return call;
}

LLVMValueRef ir_mark(LLVMValueRef instruction, const char *kind)
{
    LLVMContextRef context = LLVMGetValueContext(instruction);
    ir_set_metadata(instruction, kind, LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
    return instruction;
}

LLVMValueRef ir_mark_invariant(LLVMValueRef load)
{
    return ir_mark(load, "invariant.load");
}

unsigned ir_constant_operand(LLVMValueRef instruction, unsigned index)
{
    LLVMValueRef operand = LLVMIsAConstantInt(LLVMGetOperand(instruction, index));
    return operand ? LLVMConstIntGetZExtValue(operand) : 0;
}

LLVMValueRef ir_first_after_phis(LLVMBasicBlockRef block)
{
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}
