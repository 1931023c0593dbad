/* Gives Clang's __builtin_* functions the meaning that they have in every variant. LLVM would fold llvm.exp
 * with the host's libm where its argument becomes a constant, and call another function elsewhere.
 *
 * Leaves: only the intrinsics that program/intrinsics.c keeps, no `frem`, and no function or variable of the
 * program with a name that the library, a pass or the back end could mean.
 *
 *     call <2 x float> @llvm.exp.v2f32(%x)    becomes    call float @_Z3expf, for each element */
#include "compiler/lower/passes.h"
#include "compiler/program/intrinsics.h"
#include "compiler/program/module.h"
#include "compiler/program/variables.h"
#include "compiler/support/emit.h"
#include <string.h>

enum { MAX_OPERANDS = 3 };

static const char *mangled(struct unit *unit, LLVMValueRef operand)
{
    if (LLVMIsAAllocaInst(operand)) {
        const char *real = mangled_real(LLVMGetAllocatedType(operand));
        return job_format(unit->job, "P%s", real ? real : "i");
    }
    return ir_is_integer(LLVMTypeOf(operand)) ? "i" : mangled_real(LLVMTypeOf(operand));
}

/* The call takes the liberties that `origin` had. */
static LLVMValueRef call_library(struct unit *unit, LLVMValueRef origin, const char *name,
                                 LLVMValueRef *operands, unsigned count)
{
    const char *symbol = job_format(unit->job, "_Z%zu%s", strlen(name), name);
    for (unsigned i = 0; i < count; i++)
        symbol = job_format(unit->job, "%s%s", symbol, mangled(unit, operands[i]));
    LLVMValueRef call = ir_build_call(unit->builder, symbol, LLVMTypeOf(operands[0]), operands, count);
    if (LLVMCanValueUseFastMathFlags(origin))
        LLVMSetFastMathFlags(call, LLVMGetFastMathFlags(origin));
    return call;
}

static LLVMValueRef element_of(struct unit *unit, LLVMValueRef value, unsigned index)
{
    return ir_is_vector(LLVMTypeOf(value))
               ? LLVMBuildExtractElement(unit->builder, value, ir_int32(unit->context, index), "")
               : value;
}

static LLVMValueRef call_on_elements(struct unit *unit, LLVMValueRef origin, const char *name)
{
    unsigned count = LLVMIsACallInst(origin) ? LLVMGetNumArgOperands(origin) : 2;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(origin, 0));
    LLVMValueRef result = LLVMGetPoison(type);
    for (unsigned i = 0; i < ir_element_count(type); i++) {
        LLVMValueRef operands[MAX_OPERANDS] = {0};
        for (unsigned k = 0; k < count; k++)
            operands[k] = element_of(unit, LLVMGetOperand(origin, k), i);
        LLVMValueRef element = call_library(unit, origin, name, operands, count);
        result = ir_is_vector(type)
                     ? LLVMBuildInsertElement(unit->builder, result, element, ir_int32(unit->context, i), "")
                     : element;
    }
    return result;
}

static LLVMValueRef fold_elements(struct unit *unit, LLVMValueRef call, const char *name)
{
    LLVMValueRef vector = LLVMGetOperand(call, 0), result = element_of(unit, vector, 0);
    for (unsigned i = 1; i < ir_element_count(LLVMTypeOf(vector)); i++)
        result = call_library(unit, call, name, (LLVMValueRef[]){result, element_of(unit, vector, i)}, 2);
    return result;
}

static LLVMValueRef call_for_pair(struct unit *unit, LLVMValueRef call, const struct intrinsic *intrinsic)
{
    LLVMValueRef operands[] = {LLVMGetOperand(call, 0), NULL};
    if (!intrinsic->second)
        operands[1] = ir_build_variable(unit->builder, LLVMStructGetTypeAtIndex(LLVMTypeOf(call), 1));
    LLVMValueRef first = call_library(unit, call, intrinsic->builtin, operands, operands[1] ? 2 : 1);
    LLVMValueRef second = operands[1] ? ir_read_variable(unit->builder, operands[1])
                                      : call_library(unit, call, intrinsic->second, operands, 1);
    LLVMValueRef pair = LLVMBuildInsertValue(unit->builder, LLVMGetPoison(LLVMTypeOf(call)), first, 0, "");
    return LLVMBuildInsertValue(unit->builder, pair, second, 1, "");
}

/* The processor's trap would end the host. */
static void report_trap(struct unit *unit, LLVMValueRef call)
{
    const char *name = info_at(unit->request->program, unit->info->name);
    const char *text = job_format(unit->job, "%s: a work-item reached a trap and ended\n", name);
    LLVMValueRef bytes = LLVMConstStringInContext2(unit->context, text, strlen(text), false);
    LLVMValueRef format = add_constant(unit->module, bytes, "");
    ir_open_before(unit->builder, call);
    ir_build_call(unit->builder, "printf", LLVMInt32TypeInContext(unit->context), &format, 1);
    LLVMBuildUnreachable(unit->builder);
}

/* What stands for the call, which may be the call itself. NULL if nothing does. */
static LLVMValueRef lower_call(struct unit *unit, LLVMValueRef call, const struct intrinsic *intrinsic)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    switch (intrinsic->form) {
    case INTRINSIC_MULTIPLY_ADD:
        if (mangled_real(ir_element_type(type)))
            return call;
        return LLVMBuildFAdd(
            unit->builder, LLVMBuildFMul(unit->builder, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), ""),
            LLVMGetOperand(call, 2), "");
    case INTRINSIC_TOTAL:
        LLVMSetOperand(call, 1, ir_bool(unit->context, false));
        return call;
    case INTRINSIC_NOTHING:
        return LLVMGetFirstUse(call) ? LLVMConstNull(type) : NULL;
    case INTRINSIC_IDENTITY:
        return LLVMGetOperand(call, 0);
    case INTRINSIC_UNKNOWN_SIZE:
        return LLVMIsNull(LLVMGetOperand(call, 1)) ? LLVMConstAllOnes(type) : LLVMConstNull(type);
    case INTRINSIC_TRAP:
        report_trap(unit, call);
        return NULL;
    case INTRINSIC_BUILTIN:
        return call_on_elements(unit, call, intrinsic->builtin);
    case INTRINSIC_TO_INTEGER:
        return LLVMBuildFPToSI(unit->builder, call_on_elements(unit, call, intrinsic->builtin), type, "");
    case INTRINSIC_FOLD:
        return fold_elements(unit, call, intrinsic->builtin);
    case INTRINSIC_PAIR:
    case INTRINSIC_STORING:
        return call_for_pair(unit, call, intrinsic);
    default:
        return call;
    }
}

static void lower_calls(struct unit *unit, LLVMValueRef function, const struct intrinsic *intrinsic)
{
    struct list calls = {.arena = unit->arena};
    FOR_EACH_USE(use, function)
        list_push(&calls, LLVMGetUser(use));
    for (LLVMValueRef call = list_pop(&calls); call; call = list_pop(&calls)) {
        LLVMPositionBuilderBefore(unit->builder, call);
        LLVMValueRef result = lower_call(unit, call, intrinsic);
        if (!result)
            LLVMInstructionEraseFromParent(call);
        else if (result != call)
            ir_replace(call, result);
    }
}

static void lower_remainders(struct unit *unit, LLVMValueRef function)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (LLVMGetInstructionOpcode(instruction) == LLVMFRem) {
                LLVMPositionBuilderBefore(unit->builder, instruction);
                ir_replace(instruction, call_on_elements(unit, instruction, "fmod"));
            }
}

/* No name in the library or the C runtime has a dot. */
static void set_apart(struct unit *unit, LLVMValueRef global)
{
    if (LLVMIsDeclaration(global) || strchr(ir_name(global), '.'))
        return;
    const char *name = job_format(unit->job, "own.%s", ir_name(global));
    LLVMSetValueName2(global, name, strlen(name));
}

static void drop_prefix(struct unit *unit, LLVMValueRef function)
{
    if (!LLVMIsDeclaration(function) || builtin_name(function) == ir_name(function))
        return;
    const char *name = job_format(unit->job, "%s", builtin_name(function));
    LLVMValueRef same = LLVMGetNamedFunction(unit->module, name);
    if (same) {
        LLVMReplaceAllUsesWith(function, same);
        LLVMDeleteFunction(function);
    } else {
        LLVMSetValueName2(function, name, strlen(name));
    }
}

bool lower_intrinsics(struct unit *unit)
{
    FOR_EACH_GLOBAL(variable, unit->module)
        set_apart(unit, variable);
    FOR_EACH_FUNCTION(function, unit->module)
        set_apart(unit, function);
    FOR_EACH_FUNCTION(function, unit->module)
        drop_prefix(unit, function);
    FOR_EACH_FUNCTION(function, unit->module) {
        const struct intrinsic *intrinsic = find_intrinsic(function);
        if (intrinsic)
            lower_calls(unit, function, intrinsic);
        lower_remainders(unit, function);
    }
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    return true;
}
