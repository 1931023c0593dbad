#include "compiler/vectorize/division.h"
#include "compiler/bridge/analysis.h"
#include <sys/param.h>

/* Outweighs the four roundings in a quotient, so that it never comes out too large. */
static const double JUST_BELOW_ONE = 1 - 0x1p-50;

static bool is_signed(LLVMOpcode opcode)
{
    return opcode == LLVMSDiv || opcode == LLVMSRem;
}

static bool is_remainder(LLVMOpcode opcode)
{
    return opcode == LLVMSRem || opcode == LLVMURem;
}

static bool has_long_arithmetic(const struct unit *unit, unsigned width)
{
    return width == 64 && unit_isa(unit)->has_long_arithmetic;
}

bool division_needs_help(const struct unit *unit, LLVMValueRef instruction)
{
    if (!ir_is_division(instruction))
        return false;
    LLVMValueRef divisor = LLVMIsAConstantInt(LLVMGetOperand(instruction, 1));
    return !bridge_is_speculatable(instruction) ||
           (has_long_arithmetic(unit, LLVMGetIntTypeWidth(LLVMTypeOf(instruction))) &&
            !(divisor && powerof2(LLVMConstIntGetZExtValue(divisor))));
}

static LLVMValueRef build_rest(LLVMBuilderRef builder, LLVMValueRef dividend, LLVMValueRef quotient,
                               LLVMValueRef divisor)
{
    return LLVMBuildSub(builder, dividend, LLVMBuildMul(builder, quotient, divisor, ""), "");
}

/* A double holds any quotient of 32 bits exactly, and a float any of 16. */
static LLVMValueRef divide_words(struct widener *widener, LLVMOpcode opcode, LLVMValueRef dividend,
                                 LLVMValueRef divisor)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMContextRef context = widener->unit->context;
    LLVMTypeRef type = LLVMTypeOf(dividend);
    bool is_short = LLVMGetIntTypeWidth(ir_element_type(type)) <= 16;
    LLVMTypeRef real =
        wide_type(widener, is_short ? LLVMFloatTypeInContext(context) : LLVMDoubleTypeInContext(context));
    LLVMOpcode to_real = is_signed(opcode) ? LLVMSIToFP : LLVMUIToFP;
    LLVMValueRef exact = LLVMBuildFDiv(builder, LLVMBuildCast(builder, to_real, dividend, real, ""),
                                       LLVMBuildCast(builder, to_real, divisor, real, ""), "");
    LLVMValueRef quotient =
        LLVMBuildCast(builder, is_signed(opcode) ? LLVMFPToSI : LLVMFPToUI, exact, type, "");
    return is_remainder(opcode) ? build_rest(builder, dividend, quotient, divisor) : quotient;
}

/* The first estimate finds the quotient's upper 49 bits, and the second leaves it short by one at most. */
static LLVMValueRef divide_unsigned_longs(struct widener *widener, bool wants_rest, LLVMValueRef dividend,
                                          LLVMValueRef divisor)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef type = LLVMTypeOf(dividend);
    LLVMTypeRef scalar = LLVMDoubleTypeInContext(widener->unit->context);
    LLVMTypeRef real = wide_type(widener, scalar);
    LLVMValueRef reciprocal =
        LLVMBuildFDiv(builder, wide_splat(widener, LLVMConstReal(scalar, JUST_BELOW_ONE)),
                      LLVMBuildUIToFP(builder, divisor, real, ""), "");
    LLVMValueRef quotient = LLVMConstNull(type);
    LLVMValueRef rest = dividend;
    for (unsigned step = 0; step < 2; step++) {
        LLVMValueRef estimate =
            LLVMBuildFMul(builder, LLVMBuildUIToFP(builder, rest, real, ""), reciprocal, "");
        LLVMValueRef part = LLVMBuildFPToUI(builder, estimate, type, "");
        quotient = LLVMBuildAdd(builder, quotient, part, "");
        rest = build_rest(builder, rest, part, divisor);
    }
    LLVMValueRef is_short = LLVMBuildICmp(builder, LLVMIntUGE, rest, divisor, "");
    return wants_rest ? LLVMBuildSelect(builder, is_short, LLVMBuildSub(builder, rest, divisor, ""), rest, "")
                      : LLVMBuildAdd(builder, quotient, LLVMBuildZExt(builder, is_short, type, ""), "");
}

static LLVMValueRef with_sign_of(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef sign)
{
    LLVMValueRef is_negative = LLVMBuildICmp(builder, LLVMIntSLT, sign, LLVMConstNull(LLVMTypeOf(sign)), "");
    return LLVMBuildSelect(builder, is_negative, LLVMBuildNeg(builder, value, ""), value, "");
}

static LLVMValueRef divide_longs(struct widener *widener, LLVMOpcode opcode, LLVMValueRef dividend,
                                 LLVMValueRef divisor)
{
    LLVMBuilderRef builder = widener->builder;
    if (!is_signed(opcode))
        return divide_unsigned_longs(widener, is_remainder(opcode), dividend, divisor);
    LLVMValueRef magnitude =
        divide_unsigned_longs(widener, is_remainder(opcode), with_sign_of(builder, dividend, dividend),
                              with_sign_of(builder, divisor, divisor));
    return with_sign_of(builder, magnitude,
                        is_remainder(opcode) ? dividend : LLVMBuildXor(builder, dividend, divisor, ""));
}

LLVMValueRef division_build(struct widener *widener, LLVMOpcode opcode, LLVMValueRef dividend,
                            LLVMValueRef divisor)
{
    unsigned width = LLVMGetIntTypeWidth(ir_element_type(LLVMTypeOf(dividend)));
    if (width <= 32)
        return divide_words(widener, opcode, dividend, divisor);
    if (has_long_arithmetic(widener->unit, width))
        return divide_longs(widener, opcode, dividend, divisor);
    return LLVMBuildBinOp(widener->builder, opcode, dividend, divisor, "");
}
