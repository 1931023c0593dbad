/* Finds divisions by zero, and what Weft defines and other drivers do not: signed overflow, and conversions
 * to an integer that cannot hold the value.
 *
 * Needs: the program as written, where `nsw` still tells a signed operation from an unsigned one. */
#include "compiler/check/passes.h"
#include "compiler/check/report.h"
#include "compiler/check/unset.h"
#include "compiler/lower/conversions.h"
#include <math.h>
#include <string.h>

static LLVMValueRef build_any(struct unit *unit, LLVMValueRef condition)
{
    if (!ir_is_vector(LLVMTypeOf(condition)))
        return condition;
    LLVMValueRef any = ir_bool(unit->context, false);
    for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(condition)); i++)
        any = LLVMBuildOr(unit->builder,
                          LLVMBuildExtractElement(unit->builder, condition, ir_int32(unit->context, i), ""),
                          any, "");
    return any;
}

/* Of a vector, an element for which `condition` holds. */
static LLVMValueRef build_culprit(struct unit *unit, LLVMValueRef value, LLVMValueRef condition)
{
    LLVMBuilderRef builder = unit->builder;
    if (!ir_is_vector(LLVMTypeOf(value)))
        return value;
    LLVMValueRef culprit = LLVMConstNull(ir_element_type(LLVMTypeOf(value)));
    for (unsigned i = LLVMGetVectorSize(LLVMTypeOf(value)); i-- > 0;) {
        LLVMValueRef index = ir_int32(unit->context, i);
        culprit = LLVMBuildSelect(builder, LLVMBuildExtractElement(builder, condition, index, ""),
                                  LLVMBuildExtractElement(builder, value, index, ""), culprit, "");
    }
    return culprit;
}

static bool may_hold(LLVMValueRef condition)
{
    return !LLVMIsAConstant(condition) || !LLVMIsNull(condition);
}

/* A program may leave the components of a vector unset that it does not use. */
static LLVMValueRef build_where_set(struct unit *unit, LLVMValueRef condition, LLVMValueRef operand)
{
    if (!(unit->request->checks & CHECK_UNINITIALIZED) || !ir_is_vector(LLVMTypeOf(operand)) ||
        !may_hold(condition))
        return condition;
    return LLVMBuildAnd(unit->builder, condition,
                        LLVMBuildIsNull(unit->builder, build_cause_of(unit, operand), ""), "");
}

static void report_overflow(struct unit *unit, LLVMValueRef operation, LLVMValueRef overflows)
{
    if (!may_hold(overflows))
        return;
    check_branch_if(unit, operation, build_any(unit, overflows));
    LLVMValueRef operands[2];
    for (unsigned i = 0; i < 2; i++)
        operands[i] =
            LLVMBuildIntCast2(unit->builder, build_culprit(unit, LLVMGetOperand(operation, i), overflows),
                              LLVMInt64TypeInContext(unit->context), true, "");
    check_report(unit, PROBLEM_SIGNED_OVERFLOW, NULL, operands[0], operands[1]);
}

static void check_division(struct unit *unit, LLVMValueRef division)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef dividend = LLVMGetOperand(division, 0), divisor = LLVMGetOperand(division, 1);
    LLVMTypeRef type = LLVMTypeOf(division);
    LLVMValueRef is_zero = build_where_set(unit, LLVMBuildIsNull(builder, divisor, ""), divisor);
    check_report_if(unit, division, build_any(unit, is_zero), PROBLEM_DIVISION_BY_ZERO, NULL, NULL, NULL);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(division);
    unsigned width = LLVMGetIntTypeWidth(ir_element_type(type));
    LLVMValueRef negates = LLVMBuildICmp(builder, LLVMIntEQ, divisor, LLVMConstAllOnes(type), "");
    if (opcode == LLVMUDiv || opcode == LLVMURem || width > 64 || !may_hold(negates))
        return;
    LLVMValueRef is_least =
        LLVMBuildICmp(builder, LLVMIntEQ, dividend, ir_integer(type, (uint64_t)1 << (width - 1)), "");
    report_overflow(unit, division, LLVMBuildAnd(builder, negates, is_least, ""));
}

/* Whether the high half of a product of 64 bits is more than the sign of the low. */
static LLVMValueRef build_long_product_overflows(struct unit *unit, LLVMValueRef a, LLVMValueRef b)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef high = CHECK_CALL(unit, "_Z6mul_hill", LLVMTypeOf(a), a, b);
    LLVMValueRef sign =
        LLVMBuildAShr(builder, LLVMBuildMul(builder, a, b, ""), ir_int64(unit->context, 63), "");
    return LLVMBuildICmp(builder, LLVMIntNE, high, sign, "");
}

static LLVMValueRef build_product_overflows(struct unit *unit, LLVMValueRef a, LLVMValueRef b)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef word = LLVMInt64TypeInContext(unit->context);
    if (LLVMTypeOf(a) == word)
        return build_long_product_overflows(unit, a, b);
    LLVMValueRef exact =
        LLVMBuildMul(builder, LLVMBuildSExt(builder, a, word, ""), LLVMBuildSExt(builder, b, word, ""), "");
    LLVMValueRef wrapped =
        LLVMBuildSExt(builder, LLVMBuildTrunc(builder, exact, LLVMTypeOf(a), ""), word, "");
    return LLVMBuildICmp(builder, LLVMIntNE, exact, wrapped, "");
}

/* Warren, "Hacker's Delight", 2-13. */
static LLVMValueRef build_overflows(struct unit *unit, LLVMValueRef operation)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(operation);
    LLVMValueRef a = LLVMGetOperand(operation, 0), b = LLVMGetOperand(operation, 1);
    if (opcode == LLVMMul)
        return build_product_overflows(unit, a, b);
    LLVMValueRef result = LLVMBuildBinOp(builder, opcode, a, b, "");
    LLVMValueRef signs = LLVMBuildAnd(builder, LLVMBuildXor(builder, a, result, ""),
                                      LLVMBuildXor(builder, b, opcode == LLVMAdd ? result : a, ""), "");
    return LLVMBuildICmp(builder, LLVMIntSLT, signs, LLVMConstNull(LLVMTypeOf(a)), "");
}

static bool is_signed_operation(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    return (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul) && LLVMGetNSW(instruction) &&
           ir_is_integer(type) && (LLVMGetIntTypeWidth(type) <= 32 || LLVMGetIntTypeWidth(type) == 64);
}

static LLVMValueRef real_constant(LLVMTypeRef type, double value)
{
    LLVMValueRef elements[16];
    for (unsigned i = 0; i < COUNT_OF(elements); i++)
        elements[i] = LLVMConstReal(ir_element_type(type), value);
    return ir_is_vector(type) ? LLVMConstVector(elements, LLVMGetVectorSize(type)) : elements[0];
}

/* Reports the values that no rounding brings into range. */
static void check_conversion(struct unit *unit, LLVMValueRef conversion, bool is_signed)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef real = LLVMGetOperand(conversion, 0);
    LLVMTypeRef type = LLVMTypeOf(real);
    int width = (int)LLVMGetIntTypeWidth(ir_element_type(LLVMTypeOf(conversion)));
    if (ir_element_count(type) > 16)
        return;
    double end = ldexp(1, width - is_signed), least = is_signed ? -end : 0;
    /* The real type may not tell the least integer from the one below it. */
    LLVMValueRef is_below =
        LLVMBuildAnd(builder, LLVMBuildFCmp(builder, LLVMRealOLE, real, real_constant(type, least - 1), ""),
                     LLVMBuildFCmp(builder, LLVMRealOLT, real, real_constant(type, least), ""), "");
    LLVMValueRef is_outside = LLVMBuildOr(
        builder, is_below, LLVMBuildFCmp(builder, LLVMRealUGE, real, real_constant(type, end), ""), "");
    is_outside = build_where_set(unit, is_outside, real);
    if (!may_hold(is_outside))
        return;
    check_branch_if(unit, conversion, build_any(unit, is_outside));
    LLVMValueRef wide = LLVMBuildFPCast(builder, build_culprit(unit, real, is_outside),
                                        LLVMDoubleTypeInContext(unit->context), "");
    check_report(unit, PROBLEM_CONVERSION, NULL,
                 LLVMBuildBitCast(builder, wide, LLVMInt64TypeInContext(unit->context), ""),
                 ir_int64(unit->context, is_signed ? -width : width));
}

/* The type in the name of a convert_ function from a real to an integer that does not saturate, or NULL. */
static const char *converted_type(LLVMValueRef call)
{
    if (!has_prefix(ir_callee_name(call), "_Z") || !LLVMIsDeclaration(LLVMGetCalledValue(call)))
        return NULL;
    const char *name = ir_callee_name(call) + strspn(ir_callee_name(call), "_Z0123456789");
    if (!has_prefix(name, "convert_") || strstr(name, "_sat") || LLVMGetNumArgOperands(call) != 1 ||
        !ir_is_integer(ir_element_type(LLVMTypeOf(call))) ||
        ir_is_integer(ir_element_type(LLVMTypeOf(LLVMGetOperand(call, 0)))))
        return NULL;
    return name + strlen("convert_");
}

static void check_instruction(struct unit *unit, LLVMValueRef instruction)
{
    check_position(unit, instruction);
    if (ir_is_division(instruction))
        check_division(unit, instruction);
    else if (is_signed_operation(instruction))
        report_overflow(unit, instruction, build_overflows(unit, instruction));
    else if (is_conversion(instruction))
        check_conversion(unit, instruction, is_signed_conversion(instruction));
    else if (converted_type(instruction))
        check_conversion(unit, instruction, *converted_type(instruction) != 'u');
}

bool check_arithmetic(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module) {
        struct list instructions = ir_instructions(unit->arena, function);
        while (instructions.count) /* from the last, so that the blocks that are split stay short */
            check_instruction(unit, list_pop(&instructions));
    }
    return true;
}
