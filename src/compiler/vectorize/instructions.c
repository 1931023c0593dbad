/* Widens arithmetic, and hands every other kind of instruction to the file that knows it. */
#include "compiler/vectorize/instructions.h"
#include "compiler/analysis/shape_algebra.h"
#include "compiler/bridge/analysis.h"
#include "compiler/bridge/edit.h"
#include "compiler/unit/kept.h"
#include "compiler/vectorize/all_inside.h"
#include "compiler/vectorize/atomics.h"
#include "compiler/vectorize/calls.h"
#include "compiler/vectorize/division.h"
#include "compiler/vectorize/each_item.h"
#include "compiler/vectorize/guesses.h"
#include "compiler/vectorize/memory/accesses.h"
#include "compiler/vectorize/memory/transpose.h"
#include "compiler/vectorize/wide/cross_lane.h"
#include "compiler/vectorize/wide/lanes.h"
#include <stdio.h>

enum { MAX_OPERANDS = 8 };

static LLVMValueRef build_base(struct widener *widener, LLVMValueRef instruction)
{
    const struct shape *shape = shape_of(widener->shapes, instruction);
    if (shape_is_constant(shape, LLVMTypeOf(instruction)))
        return ir_integer(LLVMTypeOf(instruction), shape->low_bits);
    LLVMValueRef base = LLVMInstructionClone(instruction);
    bool is_uniform_throughout = true;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        LLVMSetOperand(base, i, wide_base(widener, operand));
        is_uniform_throughout &= is_uniform(widener->shapes, operand);
    }
    LLVMInsertIntoBuilder(widener->builder, base);
    if (is_uniform_throughout)
        return base;
    /* The first item may be inactive, or ignore the result, and then promises nothing. */
    if (LLVMGetInstructionOpcode(base) == LLVMOr && LLVMGetIsDisjoint(base)) {
        LLVMValueRef sum =
            LLVMBuildAdd(widener->builder, LLVMGetOperand(base, 0), LLVMGetOperand(base, 1), "");
        LLVMInstructionEraseFromParent(base);
        return sum;
    }
    bridge_drop_facts(base);
    return base;
}

static LLVMValueRef inherited_test(struct widener *widener, LLVMValueRef instruction)
{
    LLVMValueRef holds = ir_bool(widener->unit->context, true);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (shape_of(widener->shapes, LLVMGetOperand(instruction, i))->kind == SHAPE_GUESSED)
            holds = LLVMBuildAnd(widener->builder, holds, wide_holds(widener, LLVMGetOperand(instruction, i)),
                                 "");
    return holds;
}

/* A bitcast between a short vector and a scalar. */
static LLVMValueRef build_repacking(struct widener *widener, LLVMValueRef wide, LLVMTypeRef from,
                                    LLVMTypeRef to)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMContextRef context = widener->unit->context;
    unsigned bits = LLVMSizeOfTypeInBits(widener->unit->layout, from);
    LLVMTypeRef whole_type = wide_type(widener, LLVMIntTypeInContext(context, bits));
    LLVMValueRef whole =
        ir_is_vector(from) ? LLVMConstNull(whole_type) : LLVMBuildBitCast(builder, wide, whole_type, "");
    for (unsigned i = 0; i < member_count(from); i++) {
        unsigned width = bits / member_count(from);
        LLVMValueRef piece = LLVMBuildBitCast(builder, member_extract(builder, wide, i),
                                              wide_type(widener, LLVMIntTypeInContext(context, width)), "");
        piece = LLVMBuildZExt(builder, LLVMBuildFreeze(builder, piece, ""), whole_type, "");
        whole =
            LLVMBuildOr(builder, whole,
                        LLVMBuildShl(builder, piece, ir_integer(whole_type, (uint64_t)i * width), ""), "");
    }
    if (!ir_is_vector(to))
        return LLVMBuildBitCast(builder, whole, wide_type(widener, to), "");
    LLVMValueRef result = LLVMGetPoison(wide_type(widener, to));
    for (unsigned i = 0; i < member_count(to); i++) {
        unsigned width = bits / member_count(to);
        LLVMValueRef piece = LLVMBuildLShr(builder, whole, ir_integer(whole_type, (uint64_t)i * width), "");
        piece = LLVMBuildTrunc(builder, piece, wide_type(widener, LLVMIntTypeInContext(context, width)), "");
        result = member_insert(
            builder, result, LLVMBuildBitCast(builder, piece, wide_type(widener, member_type(to, i)), ""), i);
    }
    return result;
}

static LLVMValueRef build_call(struct widener *widener, LLVMValueRef call, LLVMValueRef *arguments)
{
    LLVMTypeRef type = wide_type(widener, LLVMTypeOf(call));
    unsigned count = LLVMGetNumArgOperands(call);
    unsigned intrinsic = LLVMGetIntrinsicID(LLVMGetCalledValue(call));
    if (intrinsic)
        return bridge_build_intrinsic(widener->builder, intrinsic, type, arguments, count);
    char name[128];
    (void)snprintf(name, sizeof name, "%s.v%u", ir_callee_name(call), widener->lanes);
    return ir_build_pure_call(widener->builder, name, type, arguments, count);
}

static LLVMValueRef build_clone(struct widener *widener, LLVMValueRef instruction,
                                const LLVMValueRef *operands)
{
    LLVMValueRef clone = LLVMInstructionClone(instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        LLVMSetOperand(clone, i, operands[i]);
    bridge_set_type(clone, wide_type(widener, LLVMTypeOf(instruction)));
    LLVMInsertIntoBuilder(widener->builder, clone);
    return clone;
}

static LLVMValueRef build_vector(struct widener *widener, LLVMValueRef instruction, LLVMValueRef *operands,
                                 LLVMValueRef mask)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMTypeRef from = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    if (division_needs_help(widener->unit, instruction)) {
        if (!bridge_is_speculatable(instruction))
            operands[1] = wide_select(widener, mask, operands[1], ir_integer(LLVMTypeOf(operands[1]), 1));
        return division_build(widener, opcode, operands[0], operands[1]);
    }
    if (opcode == LLVMBitCast && (ir_is_vector(from) || ir_is_vector(LLVMTypeOf(instruction))))
        return build_repacking(widener, operands[0], from, LLVMTypeOf(instruction));
    switch (opcode) {
    case LLVMExtractElement:
        return member_extract(builder, operands[0], LLVMConstIntGetZExtValue(operands[1]));
    case LLVMExtractValue:
        if (LLVMGetNumIndices(instruction) > 1)
            return build_clone(widener, instruction, operands);
        return member_extract(builder, operands[0], LLVMGetIndices(instruction)[0]);
    case LLVMInsertElement:
        return member_insert(builder, operands[0], operands[1], LLVMConstIntGetZExtValue(operands[2]));
    case LLVMSelect:
        return wide_select(widener, operands[0], operands[1], operands[2]);
    case LLVMCall:
        return build_call(widener, instruction, operands);
    default:
        return build_clone(widener, instruction, operands);
    }
}

bool is_shared_argument(LLVMValueRef call, unsigned index)
{
    if (ir_calls_prefix(call, CALL_LANEWISE))
        return ir_is_pointer(LLVMTypeOf(LLVMGetOperand(call, index)));
    return bridge_is_scalar_operand(LLVMGetIntrinsicID(LLVMGetCalledValue(call)), index);
}

static bool stays_scalar(const struct widener *widener, LLVMValueRef instruction, unsigned index)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMExtractElement:
        return index == 1;
    case LLVMInsertElement:
        return index == 2;
    case LLVMGetElementPtr:
        return is_uniform(widener->shapes, LLVMGetOperand(instruction, index));
    case LLVMCall:
        return index == LLVMGetNumArgOperands(instruction) || is_shared_argument(instruction, index);
    default:
        return false;
    }
}

static bool has_short_vectors(LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (ir_is_vector(LLVMTypeOf(LLVMGetOperand(instruction, i))))
            return true;
    return ir_is_vector(LLVMTypeOf(instruction));
}

static bool is_member_index(LLVMValueRef instruction, unsigned operand)
{
    LLVMValueRef index = LLVMIsAConstantInt(LLVMGetOperand(instruction, operand));
    return index &&
           LLVMConstIntGetZExtValue(index) < member_count(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
}

static bool has_vector_form(LLVMValueRef instruction)
{
    if (LLVMGetNumOperands(instruction) > MAX_OPERANDS)
        return false;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMExtractElement:
        return is_member_index(instruction, 1);
    case LLVMInsertElement:
        return is_member_index(instruction, 2);
    case LLVMBitCast:
    case LLVMExtractValue:
    case LLVMInsertValue:
        return true;
    case LLVMCall:
        return ir_calls_prefix(instruction, CALL_LANEWISE) ||
               (ir_calls_prefix(instruction, "llvm.") && !has_short_vectors(instruction) &&
                bridge_is_elementwise(LLVMGetIntrinsicID(LLVMGetCalledValue(instruction))));
    default:
        return !has_short_vectors(instruction) && !bridge_has_side_effects(instruction) &&
               !LLVMIsALoadInst(instruction);
    }
}

bool is_elementwise(LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (!ir_is_scalar(LLVMTypeOf(LLVMGetOperand(instruction, i))))
            return false;
    return has_vector_form(instruction);
}

static bool has_uniform_scalar_operands(const struct widener *widener, LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (stays_scalar(widener, instruction, i) &&
            !is_uniform(widener->shapes, LLVMGetOperand(instruction, i)))
            return false;
    return true;
}

static struct vectors build_vectors(struct widener *widener, LLVMValueRef instruction)
{
    if (!has_vector_form(instruction) || !has_uniform_scalar_operands(widener, instruction))
        return each_item_run(widener, instruction);
    unsigned count = LLVMGetNumOperands(instruction);
    LLVMValueRef operands[MAX_VECTORS][MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        bool is_scalar = stays_scalar(widener, instruction, i);
        struct vectors vectors = is_scalar ? (struct vectors){0} : wide_vectors(widener, operand);
        for (unsigned v = 0; v < widener->vectors; v++)
            operands[v][i] = is_scalar ? wide_base(widener, operand) : vectors.at[v];
    }
    struct vectors results = {0};
    for (unsigned v = 0; v < widener->vectors; v++)
        results.at[v] = build_vector(widener, instruction, operands[v], widener->mask.at[v]);
    return results;
}

static void widen_value(struct widener *widener, LLVMValueRef instruction)
{
    const struct shape *shape = shape_of(widener->shapes, instruction);
    struct wide *wide = wide_define(widener, instruction);
    bool needs_test = shape->is_tested && !guess_test_by_ends(widener, instruction);
    if (shape_needs_vectors(shape) || needs_test)
        wide->vectors = build_vectors(widener, instruction);
    if (needs_test) {
        guess_test_by_lanes(widener, instruction);
    } else if (shape_has_base(shape) && !shape->is_tested) {
        wide->base = build_base(widener, instruction);
        wide->holds = inherited_test(widener, instruction);
    }
}

static void widen_transpose(struct widener *widener, LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call);
    struct columns matrix;
    for (unsigned i = 0; i < count; i++) {
        struct vectors vectors = wide_vectors(widener, LLVMGetOperand(call, i));
        for (unsigned v = 0; v < widener->vectors; v++)
            matrix.at[v][i] = vectors.at[v];
    }
    struct wide *wide = wide_define(widener, call);
    for (unsigned v = 0; v < widener->vectors; v++) {
        (ir_calls_prefix(call, CALL_ROWS) ? transpose_to_rows : transpose_to_columns)(widener, matrix.at[v],
                                                                                      count);
        wide->vectors.at[v] = LLVMGetPoison(wide_type(widener, LLVMTypeOf(call)));
        for (unsigned i = 0; i < count; i++)
            wide->vectors.at[v] = member_insert(widener->builder, wide->vectors.at[v], matrix.at[v][i], i);
    }
}

static void emit_commit(struct widener *widener)
{
    LLVMBasicBlockRef proceed = ir_add_block(widener->builder);
    LLVMBasicBlockRef refuse = ir_add_block(widener->builder);
    bridge_expect_successor(LLVMBuildCondBr(widener->builder, widener->assumed, proceed, refuse), 0);
    LLVMPositionBuilderAtEnd(widener->builder, refuse);
    LLVMBuildRet(widener->builder, ir_bool(widener->unit->context, false));
    LLVMPositionBuilderAtEnd(widener->builder, proceed);
}

void widen_instruction(struct widener *widener, LLVMValueRef instruction)
{
    unsigned items = widener->lanes * widener->vectors;
    if (LLVMIsAAllocaInst(instruction)) {
        LLVMValueRef room =
            ir_build_variable(widener->builder, LLVMArrayType2(LLVMGetAllocatedType(instruction), items));
        LLVMSetAlignment(room, LLVMGetAlignment(instruction));
        wide_define(widener, instruction)->base = room;
    } else if (ir_calls(instruction, CALL_ITEM_COUNT)) {
        wide_define(widener, instruction)->base = ir_integer(LLVMTypeOf(instruction), items);
    } else if (ir_calls(instruction, CALL_ALL_INSIDE)) {
        widen_all_inside(widener, instruction);
    } else if (ir_calls(instruction, CALL_COMMIT)) {
        emit_commit(widener);
    } else if (kept_callee(instruction) && !is_uniform(widener->shapes, instruction)) {
        widen_kept_call(widener, instruction);
    } else if (map_get(&widener->bundles, instruction)) {
        widen_access(widener, instruction);
    } else if (ir_calls_prefix(instruction, "llvm.prefetch")) {
        widen_prefetch(widener, instruction);
    } else if (ir_calls_prefix(instruction, CALL_TRANSPOSE)) {
        widen_transpose(widener, instruction);
    } else if (is_cross_lane(instruction)) {
        widen_cross_lane(widener, instruction);
    } else if (LLVMIsAAtomicRMWInst(instruction)) {
        widen_atomic(widener, instruction);
    } else {
        widen_value(widener, instruction);
    }
}
