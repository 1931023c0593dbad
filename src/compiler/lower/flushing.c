/* Makes flushing part of a kernel's meaning, where the program allows it and the target can.
 *
 * The processor then flushes results and still reads subnormal operands, so only an operation that rounds
 * differs from what LLVM expects. LLVM could depart from the processor there in two ways. It folds constants,
 * which bridge/flushing.cpp sees to. And it drops x * 1 or x + -0 in those variants that see the constant,
 * which shows only if x is subnormal. No result of arithmetic is, so what takes any other operand is guarded:
 *
 *     %x = load float, ptr %p            %x = load float, ptr %p
 *     %y = fmul float %x, %scale    ->   %t = fmul float %x, %scale
 *     %z = fadd float %y, 1.0            %y = call float @__weft_lanewise_flush_float(float %t)
 *                                        %z = fadd float %y, 1.0
 *
 * Needs: for `flush-mode`, none but the program's own functions. For `guard-flushes`, settled maths on
 * scalars. Leaves: guards, for `lower-flushes`. */
#include "compiler/bridge/flushing.h"
#include "compiler/lower/passes.h"
#include "compiler/program/subnormals.h"
#include "compiler/support/emit.h"
#include "compiler/unit/flushing.h"
#include <float.h>
#include <llvm-c/DebugInfo.h>
#include <math.h>

bool choose_flush_mode(struct unit *unit)
{
    unit->code.flushes_subnormals = unit_isa(unit)->can_flush_results && may_flush_subnormals(unit->module);
    bridge_flush_when_folding(unit->code.flushes_subnormals);
    return true;
}

/* Its result is one of its operands, but for the sign. */
static bool passes_on(LLVMValueRef value)
{
    return LLVMIsAPHINode(value) || LLVMIsASelectInst(value) || LLVMIsAFreezeInst(value) ||
           LLVMGetInstructionOpcode(value) == LLVMFNeg || ir_calls_prefix(value, "llvm.fabs.") ||
           ir_calls_prefix(value, "llvm.copysign.");
}

static bool is_never_subnormal(LLVMValueRef value)
{
    static const char *const intrinsics[] = {"llvm.sqrt.",  "llvm.floor.", "llvm.ceil.",
                                             "llvm.trunc.", "llvm.rint.",  "llvm.round"};
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
        if (ir_calls_prefix(value, intrinsics[i]))
            return true;
    if (LLVMIsAConstantFP(value)) {
        double size = fabs(LLVMConstRealGetDouble(value, &(LLVMBool){0}));
        return size == 0 ||
               size >= (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMFloatTypeKind ? FLT_MIN : DBL_MIN);
    }
    return flushing_operation(value) || LLVMIsAFPExtInst(value) || LLVMIsASIToFPInst(value) ||
           LLVMIsAUIToFPInst(value);
}

static bool is_source_of_subnormals(LLVMValueRef value)
{
    return is_flushed_type(LLVMTypeOf(value)) && !passes_on(value) && !is_never_subnormal(value);
}

/* The instructions with an operand that may be subnormal. */
static struct map find_exposed(struct unit *unit, const struct list *instructions)
{
    struct map exposed = {.arena = unit->arena};
    struct list pending = {.arena = unit->arena};
    for (unsigned i = 0; i < instructions->count; i++)
        for (int k = 0; k < LLVMGetNumOperands(instructions->items[i]); k++)
            if (is_source_of_subnormals(LLVMGetOperand(instructions->items[i], k)))
                list_push(&pending, instructions->items[i]);
    for (LLVMValueRef instruction; (instruction = list_pop(&pending));)
        if (map_add(&exposed, instruction) && passes_on(instruction))
            FOR_EACH_USE(use, instruction)
                list_push(&pending, LLVMGetUser(use));
    return exposed;
}

static LLVMValueRef build_guard(struct unit *unit, LLVMValueRef operand)
{
    bool is_float = LLVMGetTypeKind(LLVMTypeOf(operand)) == LLVMFloatTypeKind;
    return ir_build_pure_call(unit->builder, is_float ? CALL_FLUSH "float" : CALL_FLUSH "double",
                              LLVMTypeOf(operand), &operand, 1);
}

static LLVMValueRef build_fence(struct unit *unit, LLVMValueRef operand)
{
    return ir_build_intrinsic(unit->builder, "llvm.arithmetic.fence", LLVMTypeOf(operand), &operand, 1);
}

static void guard_result(struct unit *unit, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(unit->builder, LLVMGetNextInstruction(instruction));
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(instruction));
    LLVMValueRef guard = build_guard(unit, instruction);
    LLVMReplaceAllUsesWith(instruction, guard);
    LLVMSetOperand(guard, 0, instruction);
}

static void wrap_operand(struct unit *unit, LLVMValueRef instruction, unsigned index,
                         LLVMValueRef (*build)(struct unit *, LLVMValueRef))
{
    LLVMPositionBuilderBefore(unit->builder, instruction);
    LLVMSetOperand(instruction, index, build(unit, LLVMGetOperand(instruction, index)));
}

static bool is_atomic_sum(LLVMValueRef instruction)
{
    return LLVMIsAAtomicRMWInst(instruction) &&
           (LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpFAdd ||
            LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpFSub);
}

static void guard(struct unit *unit, LLVMValueRef instruction, bool is_exposed)
{
    if (LLVMIsAFPTruncInst(instruction)) {
        /* Software narrows a `long double` and does not flush, so LLVM must not get an instruction to do it.
         */
        if (flushing_operation(instruction))
            guard_result(unit, instruction);
        else
            wrap_operand(unit, instruction, 0, build_fence);
    } else if (flushing_operation(instruction) && is_exposed) {
        guard_result(unit, instruction);
    } else if (is_atomic_sum(instruction)) {
        /* Here and below, the arithmetic is written later. This one's other operand is out of reach. */
        wrap_operand(unit, instruction, 1, build_guard);
    } else if ((ir_calls_prefix(instruction, CALL_REDUCE) || ir_calls_prefix(instruction, CALL_SCAN)) &&
               is_exposed) {
        wrap_operand(unit, instruction, 0, build_guard);
    }
}

bool guard_flushes(struct unit *unit)
{
    if (!unit->code.flushes_subnormals)
        return true;
    FOR_EACH_FUNCTION(function, unit->module) {
        struct list instructions = ir_instructions(unit->arena, function);
        struct map exposed = find_exposed(unit, &instructions);
        for (unsigned i = 0; i < instructions.count; i++)
            if (is_flushed_type(LLVMTypeOf(instructions.items[i])))
                guard(unit, instructions.items[i], map_get(&exposed, instructions.items[i]));
    }
    return true;
}
