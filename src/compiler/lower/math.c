/* Takes every liberty that the program allows with floating-point arithmetic, once and for all, so
 * that each variant of a kernel gives the same bits.
 *
 * Leaves: no fast-math flags and no llvm.fmuladd. What may be contracted is llvm.fma if the
 * instruction set has it. Every minimum and maximum says which zero it gives. */
#include "compiler/bridge/module.h"
#include "compiler/lower/passes.h"
#include "compiler/unit/kept.h"

static LLVMFastMathFlags flags_of(LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && LLVMCanValueUseFastMathFlags(value) ? LLVMGetFastMathFlags(value) : 0;
}

static bool allows_rewrites(LLVMValueRef function)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (flags_of(instruction) & ~LLVMFastMathAllowContract)
                return true;
    return false;
}

static LLVMValueRef build_multiply_add(struct unit *unit, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c)
{
    if (!unit_isa(unit)->has_fma)
        return LLVMBuildFAdd(unit->builder, LLVMBuildFMul(unit->builder, a, b, ""), c, "");
    return ir_build_intrinsic(unit->builder, "llvm.fma", LLVMTypeOf(a), (LLVMValueRef[]){a, b, c}, 3);
}

static bool is_contractable(LLVMValueRef value, LLVMOpcode opcode)
{
    return (flags_of(value) & LLVMFastMathAllowContract) && LLVMGetInstructionOpcode(value) == opcode;
}

/* The contracted form of a sum or difference, or NULL. */
static LLVMValueRef contract(struct unit *unit, LLVMValueRef sum)
{
    bool subtracts = is_contractable(sum, LLVMFSub);
    if (!subtracts && !is_contractable(sum, LLVMFAdd))
        return NULL;
    for (unsigned side = 0; side < 2; side++) {
        LLVMValueRef product = LLVMGetOperand(sum, side);
        if (!is_contractable(product, LLVMFMul) || !ir_only_user(product))
            continue;
        LLVMValueRef terms[2] = {LLVMGetOperand(sum, 0), LLVMGetOperand(sum, 1)};
        terms[side] = LLVMGetOperand(product, 0);
        LLVMPositionBuilderBefore(unit->builder, sum);
        if (subtracts)
            terms[1] = LLVMBuildFNeg(unit->builder, terms[1], "");
        return build_multiply_add(unit, terms[side], LLVMGetOperand(product, 1), terms[1 - side]);
    }
    return NULL;
}

static void fuse(struct unit *unit, LLVMValueRef instruction)
{
    LLVMValueRef fused = NULL;
    if (ir_calls_prefix(instruction, "llvm.fmuladd.")) {
        LLVMPositionBuilderBefore(unit->builder, instruction);
        fused = build_multiply_add(unit, LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1),
                                   LLVMGetOperand(instruction, 2));
    } else {
        fused = contract(unit, instruction);
    }
    if (fused)
        ir_replace(instruction, fused);
}

/* Of two zeros, `minnum` and `maxnum` may give either, and LLVM's folding differs from its instructions. */
static void order_zeros(struct unit *unit, LLVMValueRef call)
{
    const char *name = ir_calls_prefix(call, "llvm.minnum.") ? "llvm.minimumnum" : "llvm.maximumnum";
    LLVMPositionBuilderBefore(unit->builder, call);
    ir_replace(call,
               ir_build_intrinsic(unit->builder, name, LLVMTypeOf(call),
                                  (LLVMValueRef[]){LLVMGetOperand(call, 0), LLVMGetOperand(call, 1)}, 2));
}

static void settle_function(struct unit *unit, LLVMValueRef function)
{
    unsigned accuracy = LLVMGetMDKindIDInContext(unit->context, "fpmath", sizeof "fpmath" - 1);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            fuse(unit, instruction);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block) {
            LLVMSetMetadata(instruction, accuracy, NULL);
            if (flags_of(instruction))
                bridge_clear_fast_math(instruction);
            if (ir_calls_prefix(instruction, "llvm.minnum.") || ir_calls_prefix(instruction, "llvm.maxnum."))
                order_zeros(unit, instruction);
        }
}

bool settle_math(struct unit *unit)
{
    struct list functions = kept_functions_and_kernel(unit);
    for (unsigned i = 0; i < functions.count; i++)
        if (allows_rewrites(functions.items[i]) &&
            !unit_run_function_passes(unit, functions.items[i], "instcombine<no-verify-fixpoint>"))
            return false;
    FOR_EACH_FUNCTION(function, unit->module)
        settle_function(unit, function);
    return true;
}
