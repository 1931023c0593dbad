/* Drops the guards of lower/flushing.c. An operation that is still there flushes by itself, and becomes
 * one that the back end cannot simplify. Where it has gone, a product by 1 takes its place.
 *
 * Needs: that none of LLVM's passes on IR follows.
 * Leaves: no guard. */
#include "compiler/codegen/passes.h"
#include "compiler/support/emit.h"
#include "compiler/unit/flushing.h"

enum { MOST_OPERANDS = 3 };

static LLVMValueRef build_constrained(struct unit *unit, const char *operation, LLVMTypeRef type,
                                      const LLVMValueRef *operands, unsigned count)
{
    LLVMValueRef arguments[MOST_OPERANDS + 2];
    for (unsigned i = 0; i < count; i++)
        arguments[i] = operands[i];
    arguments[count] = LLVMMetadataAsValue(unit->context, ir_text(unit->context, "round.dynamic"));
    arguments[count + 1] = LLVMMetadataAsValue(unit->context, ir_text(unit->context, "fpexcept.ignore"));
    return ir_build_intrinsic(unit->builder,
                              job_format(unit->job, "llvm.experimental.constrained.%s", operation), type,
                              arguments, count + 2);
}

static LLVMValueRef constrain(struct unit *unit, LLVMValueRef instruction)
{
    LLVMValueRef operands[MOST_OPERANDS];
    unsigned count = LLVMGetNumOperands(instruction) - (LLVMIsACallInst(instruction) != NULL);
    for (unsigned i = 0; i < count; i++)
        operands[i] = LLVMGetOperand(instruction, i);
    LLVMPositionBuilderBefore(unit->builder, instruction);
    LLVMValueRef constrained =
        build_constrained(unit, flushing_operation(instruction), LLVMTypeOf(instruction), operands, count);
    ir_replace(instruction, constrained);
    return constrained;
}

static LLVMValueRef build_flush(struct unit *unit, LLVMValueRef guard)
{
    LLVMValueRef value = LLVMGetOperand(guard, 0);
    if (flushing_operation(value))
        return constrain(unit, value);
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMPositionBuilderBefore(unit->builder, guard);
    return build_constrained(unit, "fmul", type, (LLVMValueRef[]){value, LLVMConstReal(type, 1)}, 2);
}

bool lower_flushes(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module)
        while (has_prefix(ir_name(function), CALL_FLUSH) && LLVMGetFirstUse(function)) {
            LLVMValueRef guard = LLVMGetUser(LLVMGetFirstUse(function));
            ir_replace(guard, build_flush(unit, guard));
        }
    return true;
}
